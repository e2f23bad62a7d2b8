#include "worker/solver/time_loop.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace cumulo {
namespace {

// Short enough for live results, and long enough to hide the host's work between batches.
constexpr double kBatchSeconds = 0.05;
// Forces are the mean of two steps, in which a lattice's odd-even oscillation cancels.
constexpr int kMeasuredSteps = 2;

}  // namespace

TimeLoop::TimeLoop(Device& device, const Setup& setup, const Schedule& schedule, Nest& nest,
                   Instruments& instruments)
    : schedule_(schedule),
      nest_(nest),
      instruments_(instruments),
      samplers_{Sampler(device, setup, nest), Sampler(device, setup, nest)} {}

std::vector<Reading> TimeLoop::Advance(int64_t stop) {
  if (!start_)
    start_ = WallClock::now() - std::chrono::duration_cast<WallClock::duration>(
                                    std::chrono::duration<double>(seconds_));
  LaunchBatch(stop, samplers_[turn_]);
  std::vector<Reading> readings = Drain();
  turn_ = 1 - turn_;
  pending_end_ = nest_.step();
  if (nest_.step() == stop) std::ranges::move(Drain(), std::back_inserter(readings));

  const double fitting = seconds_ > 0 ? kBatchSeconds * finished_steps_ / seconds_ : 2;
  batch_steps_ = std::clamp<int64_t>(std::llround(fitting), 2, 4 * batch_steps_);
  return readings;
}

std::vector<Reading> TimeLoop::Drain() {
  if (!pending_end_) return {};
  std::vector<Reading> readings = samplers_[1 - turn_].Receive();
  finished_steps_ = *std::exchange(pending_end_, std::nullopt);
  seconds_ = std::chrono::duration<double>(WallClock::now() - *start_).count();
  return readings;
}

void TimeLoop::Resume(double seconds) {
  finished_steps_ = nest_.step();
  seconds_ = seconds;
}

void TimeLoop::LaunchBatch(int64_t stop, Sampler& sampler) {
  const auto launch_instruments = [&] { instruments_.Launch(); };
  if (nest_.step() == 0) {
    sampler.Measure(0, launch_instruments);
    launch_instruments();
  }
  const int64_t end = BatchEnd(stop, sampler);
  while (nest_.step() < end) {
    const int64_t next = schedule_.NextSample(nest_.step());
    if (next > end) {
      AdvanceTo(end);
    } else {
      AdvanceTo(next - kMeasuredSteps);
      sampler.Measure(static_cast<int>(next - nest_.step()), launch_instruments);
    }
  }
  sampler.Send();
}

void TimeLoop::AdvanceTo(int64_t step) {
  while (nest_.step() < step) {
    nest_.Advance(std::min(step, instruments_.NextLaunch(nest_.step())) - nest_.step());
    instruments_.Launch();
  }
}

// A batch ends on a sample where it can, so that the same few recordings serve again and again.
int64_t TimeLoop::BatchEnd(int64_t stop, const Sampler& sampler) const {
  const int64_t interval = schedule_.sample_interval();
  const int64_t now = nest_.step();
  const int64_t next = schedule_.NextSample(now);
  const auto steps = static_cast<int64_t>(std::bit_floor<uint64_t>(batch_steps_));
  if (now + steps <= next - kMeasuredSteps) return std::min(now + steps, stop);
  const int64_t more =
      std::min<int64_t>(batch_steps_ / interval, sampler.capacity() - sampler.size() - 1);
  return std::min(next + more * interval, stop);
}

}  // namespace cumulo
