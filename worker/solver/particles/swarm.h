#pragma once

#include <memory>

#include "worker/kernels/particles/move.h"
#include "worker/solver/instruments/instrument.h"
#include "worker/solver/particles/census.h"

namespace cumulo {

// What all groups of particles share on a device.
class Habitat {
 public:
  explicit Habitat(const Rig& rig);

  // With the flow as it stands.
  Carrier carrier() const;
  // The same terrain and frame, on the host.
  const Carrier& host_carrier() const { return host_carrier_; }
  // Room for some particles on their way to the host.
  const Buffer<Particle>& part() const { return part_; }

 private:
  struct LevelBuffers {
    Buffer<int> slots;
    Buffer<BorderWord> words;
    Buffer<BorderCell> borders;
    Buffer<BoundingPlane> planes;
  };

  const Nest& nest_;
  std::vector<TerrainLevel> host_levels_;
  Carrier host_carrier_;
  std::vector<LevelBuffers> buffers_;
  Buffer<TerrainLevel> levels_;
  Buffer<Particle> part_;
};

// One group's particles on a device. They keep their places in its array from their release on.
// They move at the multiples of the group's `every_steps` alone, so neither the output nor the
// batches of steps change their paths.
class Swarm {
 public:
  Swarm(const Rig& rig, std::shared_ptr<const Habitat> habitat, int index);

  // The first step after `step` at which to call Move.
  int64_t NextMove(int64_t step) const;
  // Launches what releases and moves them, up to the flow's step.
  void Move();
  // Copies of those released so far, moved on to the flow's step.
  Census TakeCensus() const;

  void Save(CheckpointWriter& writer) const;
  absl::Status Load(const CheckpointReader& reader);

 private:
  int64_t CountReleased() const;
  // Launches what brings some of them from step `from` to the flow's step, into `to`.
  void Launch(int64_t first, int64_t count, int64_t from, Particle* to) const;
  ParticleRecord RecordOf(const Particle& particle, int64_t number) const;
  bool IsPossible(const Particle& particle) const;
  std::string section() const { return "particles/" + group_.name(); }

  Rig rig_;
  std::shared_ptr<const Habitat> habitat_;
  const v1::ParticleGroup& group_;
  const GroupTables& tables_;
  Births births_;
  Buffer<Whereabouts> sites_;
  Buffer<uint64_t> areas_;
  Buffer<Fate> fates_;
  Buffer<Particle> particles_;
  // As of the last move.
  int64_t released_ = 0;
};

}  // namespace cumulo
