#pragma once

#include "worker/solver/checkpoint_file.h"
#include "worker/solver/level.h"

namespace cumulo {

// Tells when a flow has stopped changing, from its velocity in cells scattered evenly through it.
class Steadiness {
 public:
  // Checks fall on multiples of `sample_interval`.
  Steadiness(Device& device, const Setup& setup, int64_t sample_interval);

  // The first step after `step` at which to call Check; never, unless the case asks.
  int64_t NextCheck(int64_t step) const;
  void Check(const Level& level);

  bool steady() const { return change_ <= tolerance_; }
  // The relative change over the last characteristic time; infinite until it is known.
  double change() const { return change_; }

  void Save(CheckpointWriter& writer) const;
  // A run may be asked to stop when steady only after its checkpoint, which then has nothing.
  absl::Status Load(const CheckpointReader& reader);

 private:
  Device& device_;
  // Negative if the case does not ask.
  double tolerance_;
  int64_t interval_;
  double ramp_steps_;
  Buffer<CellId> cells_;
  Buffer<Flow<float>> flows_;
  std::vector<Flow<float>> earlier_;
  double change_ = std::numeric_limits<double>::infinity();
};

}  // namespace cumulo
