#pragma once

#include <deque>
#include <map>
#include <span>

#include "worker/kernels/seam/mass.h"
#include "worker/solver/level.h"

namespace cumulo {

// The flow on all levels, on a device. It starts at rest. Its steps are those of the coarsest.
class Nest {
 public:
  Nest(Device& device, const Setup& setup);

  // Launches some steps.
  void Advance(int64_t steps);
  // Launches one step, which adds to each level's totals.
  void Step(std::span<const StepTotals> totals);
  // Launches what gives the scalars what seams and rounding have lost of them. It does so by itself
  // every few steps.
  void ReturnLostScalars();
  // Goes back to rest at step 0.
  void Clear();

  // The number of steps launched.
  int64_t step() const { return levels_[0].step(); }
  // From the coarsest on.
  std::deque<Level>& levels() { return levels_; }
  const std::deque<Level>& levels() const { return levels_; }
  // What the next steps depend on beside the levels.
  std::span<std::byte> Memory() const { return account_.memory(); }

 private:
  // Makes ready for the next step, and returns how many from it on need nothing more.
  int64_t Prepare();
  // Launches steps of a level, each with two of the next finer one. `totals` may be empty.
  void Launch(size_t number, int64_t first, int64_t count, std::span<const StepTotals> totals);
  void Pass(int64_t steps);
  void ReturnLostMass();

  Device& device_;
  const Setup& setup_;
  std::deque<Level> levels_;
  // By number of steps, and the state that they start from.
  std::map<std::pair<int64_t, int64_t>, Device::Recording> recordings_;
  // Empty unless the domain is closed and has seams.
  Buffer<MassAccount> account_;
  Buffer<MonitorTotals> masses_;
};

}  // namespace cumulo
