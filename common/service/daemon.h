#pragma once

#include <memory>
#include <optional>
#include <string>

#include "common/service/address.h"
#include "common/status.h"

namespace CLI {
class App;
}

namespace cumulo {

// The command line of cumulo-server or cumulo-worker, with the flags that both have.
class DaemonFlags {
 public:
  DaemonFlags(const std::string& program, const std::string& description, std::string http);
  ~DaemonFlags();

  // A variable's present value is its default. `environment` may name a variable to read first.
  void Add(const std::string& name, std::string& value, const std::string& help,
           const std::string& environment = "");
  void Add(const std::string& name, int& value, int least, int most, const std::string& help);
  void Add(const std::string& name, bool& value, const std::string& help);

  // Reads the flags, or exits: with status 0 after --help or --version, else with 2. Then readies
  // the process: its log, private file modes and BlockStopSignals.
  void ParseAndStart(int argc, char** argv);

  // The address in a flag, if the program may listen there.
  absl::StatusOr<Address> ListenAddress(const std::string& flag, const std::string& text) const;
  // Nothing for `--http off`.
  absl::StatusOr<std::optional<Address>> HttpAddress() const;

  // Prints the error, and returns the exit status: 2 for InvalidArgument, else 1.
  int Fail(const absl::Status& status) const;

 private:
  std::unique_ptr<CLI::App> app_;
  std::string http_;
  std::string log_level_ = "info";
  bool allow_network_ = false;
};

// Writes a line to standard output at once, for the program that started this one.
void Announce(const std::string& line);

}  // namespace cumulo
