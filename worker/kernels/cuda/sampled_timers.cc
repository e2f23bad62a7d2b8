#include "worker/kernels/cuda/sampled_timers.h"

#include <utility>

namespace cumulo {
namespace {

// A kernel runs this long between its samples, so that timing costs a few parts in a thousand.
constexpr double kSecondsBetweenSamples = 4e-3;

}  // namespace

void SampledTimers::Count(const std::string& kernel, const KernelTime& work) {
  timers_.Add(kernel, work);
  estimates_[kernel].untimed_launches += work.launches;
}

bool SampledTimers::CountAndChoose(const std::string& kernel, int64_t bytes) {
  Count(kernel, {1, 0, bytes});
  const Estimate& estimate = estimates_[kernel];
  if (estimate.seconds == 0) CollectFinished();
  if (estimate.seconds == 0) return !estimate.awaited;
  return estimate.untimed_launches * estimate.seconds >= kSecondsBetweenSamples;
}

void SampledTimers::Start(const std::string& kernel, cudaStream_t stream) {
  CollectFinished();
  Estimate& estimate = estimates_[kernel];
  estimate.awaited = true;
  running_.push_back(
      {kernel, std::exchange(estimate.untimed_launches, 0), TakeEvent(), TakeEvent()});
  CheckCuda(cudaEventRecord(running_.back().start.get(), stream), "start a timer");
}

void SampledTimers::Stop(cudaStream_t stream) {
  CheckCuda(cudaEventRecord(running_.back().stop.get(), stream), "stop a timer");
}

void SampledTimers::Settle() {
  CollectFinished();
  for (const auto& [kernel, estimate] : estimates_) {
    timers_.Add(kernel, {0, estimate.untimed_launches * estimate.seconds});
  }
  estimates_.clear();
}

void SampledTimers::CollectFinished() {
  while (!running_.empty() && cudaEventQuery(running_.front().stop.get()) == cudaSuccess) {
    Timing& timing = running_.front();
    float milliseconds = 0;
    CheckCuda(cudaEventElapsedTime(&milliseconds, timing.start.get(), timing.stop.get()), "time ",
              timing.kernel.c_str());
    const double seconds = 1e-3 * milliseconds;
    estimates_[timing.kernel].seconds = seconds;
    timers_.Add(timing.kernel, {0, timing.launches * seconds});
    spare_events_.push_back(std::move(timing.start));
    spare_events_.push_back(std::move(timing.stop));
    running_.pop_front();
  }
}

Event SampledTimers::TakeEvent() {
  if (spare_events_.empty()) return MakeEvent(cudaEventDefault);
  Event event = std::move(spare_events_.back());
  spare_events_.pop_back();
  return event;
}

}  // namespace cumulo
