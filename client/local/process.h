#pragma once

#include <absl/synchronization/notification.h>
#include <sys/types.h>

#include <csignal>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

#include "common/status.h"

namespace cumulo {

// A child process that outlives neither this object nor this process, however that ends. It has a
// process group of its own, so Ctrl-C reaches it only through its owner.
class Process {
 public:
  struct Options {
    // The file for its standard error. Default: it shares ours.
    std::filesystem::path log;
    // What asks it to end. SIGKILL follows if it does not.
    int stop_signal = SIGTERM;
    // Gets a stop request when it ends.
    std::stop_source on_exit{std::nostopstate};
    // The environment variables that it does not inherit.
    std::vector<std::string> hidden_variables = {};
  };

  // Call it on the main thread: Linux ends the child with the thread that started it.
  static absl::StatusOr<std::unique_ptr<Process>> Start(const std::filesystem::path& program,
                                                        std::vector<std::string> arguments,
                                                        Options options);
  ~Process();

  // Waits for the next line on its standard output that starts with `prefix`, and returns the rest
  // of that line. A stop request ends the process.
  absl::StatusOr<std::string> AwaitLine(const std::string& prefix, const std::stop_token& stop);

  pid_t id() const { return id_; }
  bool ended() const { return ended_.HasBeenNotified(); }
  // Waits for its end, and describes it. Exit status 2 is InvalidArgument in the program's own
  // words, or with no message if the user has seen those.
  absl::Status Failure() const;

 private:
  Process(std::string name, pid_t id, int output, Options options);

  std::string name_;
  pid_t id_;
  std::unique_ptr<FILE, int (*)(FILE*)> output_;
  Options options_;
  siginfo_t end_{};
  absl::Notification ended_;
  std::thread waiter_;
};

}  // namespace cumulo
