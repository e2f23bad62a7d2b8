#pragma once

#include <memory>
#include <stop_token>
#include <string>

#include "client/flags.h"
#include "common/status.h"

namespace cumulo {

// One of `cumulo`'s commands. Each is a file in client/commands, and a line in CMakeLists.txt.
class Command {
 public:
  virtual ~Command() = default;

  virtual void Declare(Flags& flags) = 0;
  // Ctrl-C and SIGTERM make a stop request. The error's code decides the exit status.
  virtual absl::Status Execute(const std::stop_token& stop) = 0;
};

// Adds a command to the program. Its file calls this to initialise a constant.
bool AddCommand(std::string name, std::string help, std::unique_ptr<Command> command);

// Returns the command that the arguments ask for, with its flags filled in, or null if they asked
// for the help or the version and that has been printed.
absl::StatusOr<Command*> ParseCommandLine(int argc, const char* const* argv);

}  // namespace cumulo
