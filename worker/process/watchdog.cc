#include "worker/process/watchdog.h"

#include <optional>

#include "common/service/log.h"
#include "common/service/sleep.h"

namespace cumulo {
namespace {

constexpr std::chrono::milliseconds kBetweenChecks(50);
// A stopping worker waits this long for a server that may only be restarting.
constexpr Seconds kLongestOutage(2);
// One call of a solver that is at work may be slow, but not this many times `patience`.
constexpr int kStepPatience = 30;

// How long a condition has held.
class Stopwatch {
 public:
  bool HasHeld(bool condition, Seconds duration) {
    since_ = condition ? std::optional(since_.value_or(Now())) : std::nullopt;
    return since_ && Now() - *since_ >= duration;
  }

 private:
  std::optional<Seconds> since_;
};

}  // namespace

std::jthread StartWatchdog(const ServerLink& server, Reporter& reporter, const Activity& activity,
                           const WorkerOptions& options, const std::stop_token& leave) {
  return std::jthread([&, leave](const std::stop_token& finished) {
    Stopwatch leaving, cut_off, unheeded, dropped;
    while (Sleep(kBetweenChecks, finished)) {
      const Phase phase = activity.phase();
      const bool leaves = leave.stop_requested();
      const bool has_nothing = phase == Phase::kDownload || phase == Phase::kSetUp;
      if ((reporter.should_stop() && has_nothing) || leaving.HasHeld(leaves, options.stop_grace) ||
          cut_off.HasHeld(leaves && !server.in_reach(), kLongestOutage) ||
          unheeded.HasHeld(reporter.should_stop() && phase == Phase::kSolve,
                           kStepPatience * options.patience)) {
        reporter.GiveBack();
      }
      if (dropped.HasHeld(reporter.dropped().stop_requested(),
                          leaves ? Seconds(0) : options.patience)) {
        if (!leaves)
          Log(LogLevel::kWarn, "job=", reporter.job_id(),
              " event=abandoned phase=", kPhaseNames[static_cast<size_t>(phase)]);
        return options.abandon();
      }
    }
  });
}

}  // namespace cumulo
