#pragma once

#include "worker/kernels/boundary/control.h"

namespace cumulo {

// All along the control's axis.
struct FlowControlState {
  static constexpr float kUnits = 0x1p32F;

  // The sum over the fluid, before the last step.
  Total momentum;
  double integral;
  double acceleration;
};

struct FlowControlTotals {
  // The sum over the measured steps.
  double acceleration;
  // The fluid's mean, as last seen.
  double momentum;
};

// A proportional-integral controller. Whatever the drag, a step adds the acceleration to the mean
// momentum, so one pair of gains damps every flow critically or more.
struct ControlFlow {
  static constexpr char kName[] = "control_flow";
  static constexpr int kGrain = 1;
  static constexpr double kProportional = 1. / 8;
  static constexpr double kIntegral = kProportional * kProportional / 4;
  int64_t items;
  int64_t bytes;
  FlowControlState* state;
  // The mean momentum, and the signal that is a factor on it.
  double target;
  SignalView signals;
  int ramp;
  double fluid_cells;
  Clock clock;
  // Null in a step that is not measured.
  FlowControlTotals* totals;

  template <class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    Lanes::ForEach(begin, end, [&](int64_t /*item*/) {
      const int64_t step = clock.step();
      const double mean = Signed(state->momentum) / (FlowControlState::kUnits * fluid_cells);
      const double gap = target * signals.At(step, 0, ramp) - mean;
      state->momentum = 0;
      state->integral += kIntegral * gap;
      state->acceleration = state->integral + kProportional * gap;
      if (totals != nullptr) *totals = {totals->acceleration + state->acceleration, mean};
    });
  }
};

}  // namespace cumulo
