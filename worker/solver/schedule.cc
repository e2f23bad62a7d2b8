#include "worker/solver/schedule.h"

#include <algorithm>
#include <cmath>

namespace cumulo {
namespace {

// In the time that the flow takes to pass the reference length: over 100 in a shedding period.
constexpr double kSamplesAPassage = 25;
constexpr double kFewestSamples = 200;
constexpr double kMostSamples = 50000;
// In steps of the finest level. A sample costs about as much as half a step.
constexpr double kShortestInterval = 32;

int64_t ChooseSampleInterval(const Setup& setup) {
  const Plan& plan = setup.plan;
  const v1::Reference& reference = setup.resolved.reference();
  const auto steps = static_cast<double>(plan.steps);
  const double length = reference.has_length() ? reference.length() / plan.units.length
                                               : std::ranges::max(plan.lattice.size) / 4.;
  const double wanted =
      std::min(length / plan.timing.expected_speed / kSamplesAPassage, steps / kFewestSamples);
  const double least = std::max(std::min(std::ldexp(kShortestInterval, -setup.finest()), steps / 5),
                                steps / kMostSamples);
  // An even number, so that every interval replays the same launches.
  return 2 * std::max<int64_t>(1, std::llround(std::max(wanted, least) / 2));
}

}  // namespace

Schedule::Schedule(const Setup& setup, int64_t kept_sample_interval)
    : steps_(setup.plan.steps),
      sample_interval_(kept_sample_interval > 0 ? kept_sample_interval
                                                : ChooseSampleInterval(setup)),
      time_step_(setup.plan.units.time) {}

int64_t Schedule::NextSample(int64_t step) const {
  return std::min(steps_, (step / sample_interval_ + 1) * sample_interval_);
}

int64_t Schedule::NextMultiple(double seconds, int64_t step) const {
  const double interval = std::clamp(seconds / time_step_, 1., static_cast<double>(steps_));
  const double done = std::floor((static_cast<double>(step) + 0.5) / interval);
  return std::clamp<int64_t>(std::llround((done + 1) * interval), std::min(step + 1, steps_),
                             steps_);
}

int64_t Schedule::OutsideSample(int64_t step) const {
  return NextSample(step) == step + 1 && step % sample_interval_ != 0 ? step + 1 : step;
}

}  // namespace cumulo
