#include "common/service/daemon.h"

#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/synchronization/mutex.h>
#include <grpc/support/log.h>
#include <sys/stat.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <cstdlib>
#include <iostream>
#include <map>
#include <utility>

#include "common/service/log.h"
#include "common/service/signals.h"
#include "common/version.h"

namespace cumulo {
namespace {

std::map<std::string, LogLevel> LogLevels() {
  return {{"debug", LogLevel::kDebug},
          {"info", LogLevel::kInfo},
          {"warn", LogLevel::kWarn},
          {"error", LogLevel::kError},
          {"off", LogLevel::kOff}};
}

}  // namespace

DaemonFlags::DaemonFlags(const std::string& program, const std::string& description,
                         std::string http, bool is_server)
    : app_(std::make_unique<CLI::App>(description, program)), http_(std::move(http)) {
  app_->set_version_flag("--version", absl::StrCat(program, " ", Version()));
  Add("--http", http_, "HOST:PORT for /metrics, or off; port 0 picks a free one");
  app_->add_option("--log-level", log_level_, "The least that is logged to standard error")
      ->transform(CLI::IsMember(LogLevels(), CLI::ignore_case))
      ->capture_default_str();
  listener_.Visit(is_server, [this](auto&... flag) { Add(flag...); });
  Add(kAllowNetworkFlag, allow_network_,
      "Listen beyond loopback, where anyone who can connect has full access");
}

DaemonFlags::~DaemonFlags() = default;

void DaemonFlags::Add(const std::string& name, std::string& value, const std::string& help,
                      const std::string& environment) {
  app_->add_option(name, value, help)->envname(environment)->capture_default_str();
}

void DaemonFlags::Add(const std::string& name, int& value, int least, int most,
                      const std::string& help) {
  app_->add_option(name, value, help)->check(CLI::Range(least, most))->capture_default_str();
}

void DaemonFlags::Add(const std::string& name, double& value, double least, double most,
                      const std::string& help) {
  // CLI::Range lets NaN pass.
  const auto in_range = [=](const std::string& text) {
    double number = 0;
    const bool valid = absl::SimpleAtod(text, &number) && number >= least && number <= most;
    return valid ? "" : absl::StrCat("give a number from ", least, " to ", most);
  };
  app_->add_option(name, value, help)->check(in_range)->capture_default_str();
}

void DaemonFlags::Add(const std::string& name, bool& value, const std::string& help) {
  app_->add_flag(name, value, help);
}

void DaemonFlags::Add(const std::string& name, const std::string& form,
                      std::optional<std::string>& value, const std::string& help) {
  const auto keep = [name, &value](const std::string& text) {
    if (text.empty()) throw CLI::ValidationError(name, "the value is empty");
    value = text;
  };
  app_->add_option_function<std::string>(name, keep, help)->option_text(form);
}

void DaemonFlags::ParseAndStart(int argc, char** argv) {
  try {
    app_->parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    std::exit(app_->exit(error) == 0 ? 0 : 2);
  }
  absl::StatusOr<Gate> gate = Gate::Read(listener_);
  if (!gate.ok()) std::exit(Fail(gate.status()));
  gate_ = *std::move(gate);
  SetLogLevel(LogLevels().at(log_level_));
  // Whatever matters in gRPC's log also comes back as a status.
  gpr_set_log_function(
      [](gpr_log_func_args* entry) { Log(LogLevel::kDebug, "gRPC: ", entry->message); });
  // Debian's Abseil tracks the order of locks, which slows every call in gRPC.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  umask(S_IRWXG | S_IRWXO);
  std::signal(SIGPIPE, SIG_IGN);
  BlockStopSignals();
  // A file that reaches the size limit must fail its job alone, as on a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
}

absl::StatusOr<Address> DaemonFlags::ListenAddress(const std::string& flag,
                                                   const std::string& text) const {
  absl::StatusOr<Address> address = Address::Parse(text);
  const absl::Status fault =
      address.ok() ? gate_.CheckListening(*address, allow_network_) : address.status();
  if (!fault.ok()) return absl::InvalidArgumentError(absl::StrCat(flag, ": ", fault.message()));
  // The name stands for two addresses, so two programs could each bind one of them.
  if (address->host == "localhost") address->host = "127.0.0.1";
  return address;
}

absl::StatusOr<std::optional<Address>> DaemonFlags::HttpAddress() const {
  if (absl::EqualsIgnoreCase(http_, "off")) return std::nullopt;
  CUMULO_ASSIGN_OR_RETURN(Address address, ListenAddress("--http", http_));
  if (address.is_unix()) return absl::InvalidArgumentError("--http: write HOST:PORT, or off");
  return address;
}

int DaemonFlags::Fail(const absl::Status& status) const {
  std::cerr << app_->get_name() << ": " << status.message() << '\n';
  return absl::IsInvalidArgument(status) ? 2 : 1;
}

void Announce(const std::string& line) { std::cout << line << '\n' << std::flush; }

}  // namespace cumulo
