#pragma once

#include <functional>
#include <vector>

#include "common/case/modulation.h"
#include "common/plan/plan.h"
#include "worker/grid/conditions.h"
#include "worker/kernels/boundary/control.h"
#include "worker/kernels/buffer.h"

namespace cumulo {

// A value for each step. It is quickest to ask in order.
struct Signal {
  std::function<double(int64_t step)> at;
  // The step from which it no longer changes.
  int64_t settles = std::numeric_limits<int64_t>::max();
};

// Rises from 0 to 1, with no jump in its first two derivatives.
Signal Ramp(double steps);
Signal Modulated(Modulation modulation, const Plan& plan);
// The amplitude of a duct's mode when its flow follows `factor`.
Signal Lagging(const Signal& factor, const DuctFlow::Inertia& inertia, const Plan& plan);
// The amplitude of one of a condition's later FrameModes when its velocity follows `factor`.
Signal SeenFromFrame(const Signal& factor, const Condition& condition, int mode, const Plan& plan);

// Signals on a device, a window of steps at a time.
class SignalTable {
 public:
  SignalTable(Device& device, std::vector<Signal> signals, int64_t steps);

  SignalView view() const { return {values_.data(), static_cast<int>(signals_.size())}; }
  // Loads the window of a step, and returns how many steps from it on are covered.
  int64_t PrepareFrom(int64_t step);

 private:
  std::vector<Signal> signals_;
  int64_t steps_;
  int64_t settles_ = 0;
  int64_t window_start_ = -1;
  Buffer<float> values_;
};

}  // namespace cumulo
