#pragma once

#include <functional>
#include <thread>

namespace cumulo {

// Holds SIGINT and SIGTERM back for WaitForStopSignal. Call it before any thread starts. Child
// processes inherit the signal mask, unless they are spawned with their own.
void BlockStopSignals();

// Returns the number of the next SIGINT or SIGTERM.
int WaitForStopSignal();

// While it lives, a thread of its own passes each SIGINT and SIGTERM to `handler`. It needs
// BlockStopSignals.
class StopSignalHandler {
 public:
  explicit StopSignalHandler(std::function<void(int)> handler);
  ~StopSignalHandler();

 private:
  std::jthread thread_;
};

}  // namespace cumulo
