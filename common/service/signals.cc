#include "common/service/signals.h"

#include <pthread.h>

#include <csignal>
#include <utility>

namespace cumulo {
namespace {

sigset_t StopSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  return signals;
}

}  // namespace

void BlockStopSignals() {
  const sigset_t signals = StopSignals();
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

int WaitForStopSignal() {
  const sigset_t signals = StopSignals();
  int number = 0;
  sigwait(&signals, &number);
  return number;
}

StopSignalHandler::StopSignalHandler(std::function<void(int)> handler)
    : thread_([handler = std::move(handler)](const std::stop_token& stop) {
        for (int number = WaitForStopSignal(); !stop.stop_requested();
             number = WaitForStopSignal()) {
          handler(number);
        }
      }) {}

StopSignalHandler::~StopSignalHandler() {
  thread_.request_stop();
  pthread_kill(thread_.native_handle(), SIGINT);
}

}  // namespace cumulo
