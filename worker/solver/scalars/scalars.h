#pragma once

#include <array>
#include <optional>

#include "worker/kernels/scalar/riders.h"
#include "worker/kernels/seam/fill_cells.h"
#include "worker/solver/boundaries.h"
#include "worker/solver/forcing/forcing.h"
#include "worker/solver/scalars/conduction.h"

namespace cumulo {

// What a level's flow carries, on a device.
class Scalars {
 public:
  // `coarsest` is that level's, which keeps the solids and the books for all; or null on that
  // level.
  Scalars(Device& device, const Setup& setup, const LevelSetup& level, const Scalars* coarsest);

  int count() const { return static_cast<int>(scalars_.size()); }
  ScalarView ViewAt(int scalar, int64_t step) const;
  Riders RidersAt(int64_t step) const { return {riders_[step % 2].data(), count()}; }
  // By contact.
  const ContactReading* readings(int scalar) const { return scalars_[scalar].readings.data(); }
  const Conduction& conduction() const { return *coarsest_.conduction_; }
  ScalarBooks* books(int scalar) const { return coarsest_.books_.data() + scalar; }
  void StartSolids() { conduction_->Start(); }

  // Launches their part of a step, once the flow's `sweep` has had its boundaries.
  void Step(const Sweep& sweep, int64_t step, const Boundaries& boundaries, const Forcing& forcing,
            const ScalarTotals& totals) const;

  // Launches what follows the flow's `fill` at a step, from another level's scalars at theirs.
  void FillFrom(const Scalars& other, int64_t other_step, const FillCells& fill,
                int64_t step) const;

  // Adds what they carry into a step beside their states.
  void ListMemories(std::map<std::string, std::span<std::byte>>& memories) const;

 private:
  struct Buffers {
    std::array<Buffer<std::byte>, 2> states;
    Buffer<ContactSetting> settings;
    Buffer<ContactReading> readings;
    Buffer<float> entering;
    FreeConvection convection = {};
  };

  Ledger LedgerOf(int scalar, const Clock& clock) const;
  void Stream(int scalar, const Sweep& sweep, int64_t step, const Boundaries& boundaries,
              ScalarPatchTotals* totals) const;
  void Exchange(int scalar, const Sweep& sweep, int64_t step, ScalarPatchTotals* totals) const;
  void Feed(int scalar, const Sweep& sweep, int64_t step, const Forcing& forcing,
            Total* totals) const;

  Device& device_;
  const LevelSetup& level_;
  const Scalars& coarsest_;
  int heat_;
  std::vector<Buffers> scalars_;
  std::array<Buffer<Rider>, 2> riders_;

  Buffer<TouchingCell> cells_, filled_;
  Buffer<Contact> contacts_;
  Buffer<ContactLaw> contact_laws_;
  Buffer<WallLaw> laws_;
  // By cell id, 1 for those cells.
  Buffer<uint8_t> touching_;
  // The scalars take turns in it.
  Buffer<std::byte> returned_;
  std::map<int, Buffer<SourceCell>> zone_cells_;
  Buffer<ScalarBooks> books_;
  std::optional<Conduction> conduction_;
};

}  // namespace cumulo
