#include <absl/synchronization/mutex.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <stop_token>
#include <string>

#include "client/command.h"
#include "client/outcome.h"
#include "client/terminal/text.h"
#include "common/service/signals.h"

namespace cumulo {
namespace {

// Ends the process as that signal does, so that a calling script stops too.
void DieBy(int number) {
  std::signal(number, SIG_DFL);
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, number);
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  std::raise(number);
}

// Neither a closed pipe nor a closed terminal may end the process before it has cleaned up.
void PrepareSignals() {
  BlockStopSignals();
  std::signal(SIGPIPE, SIG_IGN);
  // Ignored, as a parent may have left it, it would discard the exit status of our children.
  std::signal(SIGCHLD, SIG_DFL);
  const bool under_nohup = std::signal(SIGHUP, SIG_IGN) == SIG_IGN;
  if (!under_nohup) std::signal(SIGHUP, [](int) { kill(getpid(), SIGTERM); });
}

absl::Status ExecuteUntilSignal(Command& command) {
  using Clock = std::chrono::steady_clock;
  PrepareSignals();
  std::stop_source stop;
  std::atomic<int> received = 0;
  Clock::time_point first;
  const StopSignalHandler handler([&](int number) {
    received = number;
    if (stop.request_stop()) first = Clock::now();
    // A user who asks again will not wait. Tools such as `timeout` send two signals at once.
    if (Clock::now() - first > std::chrono::seconds(1)) DieBy(number);
  });
  absl::Status status = command.Execute(stop.get_token());
  if (!status.ok() && stop.stop_requested()) DieBy(received);
  return status;
}

absl::Status Main(int argc, const char* const* argv) {
  // Debian's Abseil tracks the order of locks, which slows every call in gRPC.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  CUMULO_ASSIGN_OR_RETURN(Command * command, ParseCommandLine(argc, argv));
  return command == nullptr ? absl::OkStatus() : ExecuteUntilSignal(*command);
}

}  // namespace
}  // namespace cumulo

int main(int argc, char** argv) {
  const absl::Status status = cumulo::Main(argc, argv);
  if (!status.message().empty()) cumulo::Say("error: " + std::string(status.message()));
  return cumulo::ExitStatusOf(status);
}
