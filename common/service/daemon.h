#pragma once

#include <memory>
#include <optional>
#include <string>

#include "common/service/address.h"
#include "common/service/gate.h"
#include "common/status.h"

namespace CLI {
class App;
}

namespace cumulo {

// The command line of cumulo-server or cumulo-worker, with the flags that both have.
class DaemonFlags {
 public:
  DaemonFlags(const std::string& program, const std::string& description, std::string http,
              bool is_server = false);
  ~DaemonFlags();

  // A variable's present value is its default. `environment` may name a variable to read first.
  void Add(const std::string& name, std::string& value, const std::string& help,
           const std::string& environment = "");
  void Add(const std::string& name, int& value, int least, int most, const std::string& help);
  void Add(const std::string& name, double& value, double least, double most,
           const std::string& help);
  void Add(const std::string& name, bool& value, const std::string& help);
  // `form` stands for the value in the help, such as "FILE". An empty value is refused.
  void Add(const std::string& name, const std::string& form, std::optional<std::string>& value,
           const std::string& help);

  // Reads the flags, or exits: with status 0 after --help or --version, else with 2. Then readies
  // the process: its log, private file modes and BlockStopSignals.
  void ParseAndStart(int argc, char** argv);

  // Whom the program lets in.
  const Gate& gate() const { return gate_; }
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
  ListenerFlags listener_;
  Gate gate_;
};

// Writes a line to standard output at once, for the program that started this one.
void Announce(const std::string& line);

}  // namespace cumulo
