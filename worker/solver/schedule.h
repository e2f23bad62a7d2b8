#pragma once

#include <cstdint>

#include "worker/solver/setup.h"

namespace cumulo {

// The steps at which things are measured and written. The last step is always one of them.
class Schedule {
 public:
  // `kept_sample_interval` is that of a checkpoint, or 0.
  Schedule(const Setup& setup, int64_t kept_sample_interval);

  int64_t sample_interval() const { return sample_interval_; }
  // The first such step after `step`.
  int64_t NextSample(int64_t step) const;
  int64_t NextMultiple(double seconds, int64_t step) const;
  // `step` itself, unless a stop there would fall between a sample's two steps, and change it.
  int64_t OutsideSample(int64_t step) const;

 private:
  int64_t steps_;
  int64_t sample_interval_;
  double time_step_;
};

}  // namespace cumulo
