#include "worker/solver/signals.h"

#include <cmath>

namespace cumulo {

Signal Ramp(double steps) {
  const auto at = [steps](int64_t step) {
    const double t = std::min(1., (static_cast<double>(step) + 0.5) / steps);
    return t * t * t * (10 + t * (6 * t - 15));
  };
  return {at, static_cast<int64_t>(std::ceil(steps))};
}

Signal Modulated(Modulation modulation, const Plan& plan) {
  // A link meets its surface half way through a step.
  return {[modulation = std::move(modulation), time_step = plan.units.time](int64_t step) mutable {
    return modulation((static_cast<double>(step) + 0.5) * time_step);
  }};
}

Signal Lagging(const Signal& factor, const DuctFlow::Inertia& inertia, const Plan& plan) {
  const double decay = plan.viscosity * inertia.decay * plan.units.length * plan.units.length;
  // Exact for a factor that is linear within each step.
  const double kept = std::exp(-decay);
  const double response = inertia.coupling * std::expm1(-decay) / decay;
  const double first = factor.at(0);
  return {[=, reached = int64_t{0}, earlier = first, amplitude = 0.](int64_t step) mutable {
    if (step < reached) std::tie(reached, earlier, amplitude) = std::tuple(0, first, 0.);
    while (reached < step) {
      const double now = factor.at(++reached);
      amplitude = kept * amplitude + response * (now - std::exchange(earlier, now));
    }
    return amplitude;
  }};
}

Signal SeenFromFrame(const Signal& factor, const Condition& condition, int mode, const Plan& plan) {
  if (mode == Condition::kRoom) return {[](int64_t /*step*/) { return 1.; }, 0};
  return {[factor, mode, rate = condition.frame->rate * plan.units.time](int64_t step) {
    const double angle = rate * (static_cast<double>(step) + 0.5);
    return factor.at(step) * (mode == Condition::kCosine ? std::cos(angle) : std::sin(angle));
  }};
}

SignalTable::SignalTable(Device& device, std::vector<Signal> signals, int64_t steps)
    : signals_(std::move(signals)),
      steps_(steps),
      values_(device, signals_.size() * (std::min(steps, SignalView::kWindow) + 1)) {
  for (const Signal& signal : signals_) settles_ = std::max(settles_, signal.settles);
}

int64_t SignalTable::PrepareFrom(int64_t step) {
  const int64_t start = step - step % SignalView::kWindow;
  const bool settled = window_start_ >= settles_ && start >= settles_;
  if (signals_.empty() || settled) return steps_;
  if (start != window_start_) {
    std::vector<float> values(values_.size());
    for (size_t i = 0; i < values.size(); ++i) {
      values[i] = static_cast<float>(
          signals_[i % signals_.size()].at(start + static_cast<int64_t>(i / signals_.size())));
    }
    values_.Upload(values);
    window_start_ = start;
  }
  return start + SignalView::kWindow - step;
}

}  // namespace cumulo
