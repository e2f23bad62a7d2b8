#pragma once

#include <array>
#include <chrono>
#include <optional>

#include "worker/solver/instruments/instruments.h"
#include "worker/solver/sampler.h"
#include "worker/solver/schedule.h"

namespace cumulo {

// Keeps a device busy with batches of steps. One batch runs while the host reads the one before,
// and how the steps are cut into batches changes no result.
class TimeLoop {
 public:
  TimeLoop(Device& device, const Setup& setup, const Schedule& schedule, Nest& nest,
           Instruments& instruments);

  // Launches a batch of steps that ends no later than `stop`, and returns the samples that have
  // come in. Once it reaches `stop`, it waits for them all.
  std::vector<Reading> Advance(int64_t stop);

  // Waits for the batch under way, and returns its samples.
  std::vector<Reading> Drain();
  // Counts the steps so far as done, in this much time.
  void Resume(double seconds);

  // The steps that are known to be done, and the time that they took.
  int64_t finished_steps() const { return finished_steps_; }
  double seconds() const { return seconds_; }

 private:
  using WallClock = std::chrono::steady_clock;

  void LaunchBatch(int64_t stop, Sampler& sampler);
  void AdvanceTo(int64_t step);
  int64_t BatchEnd(int64_t stop, const Sampler& sampler) const;

  const Schedule& schedule_;
  Nest& nest_;
  Instruments& instruments_;
  std::array<Sampler, 2> samplers_;
  // The sampler of the next batch. The other one has a batch under way if `pending_end_` is set.
  int turn_ = 0;
  std::optional<int64_t> pending_end_;

  int64_t batch_steps_ = 2;
  int64_t finished_steps_ = 0;
  std::optional<WallClock::time_point> start_;
  double seconds_ = 0;
};

}  // namespace cumulo
