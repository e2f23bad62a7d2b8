// All that needs CLI11: both command.h and flags.h.

#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/time/time.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cmath>
#include <iostream>
#include <utility>

#include "client/command.h"
#include "client/flags.h"
#include "client/terminal/text.h"
#include "common/version.h"

namespace cumulo {
namespace {

struct Entry {
  std::string name;
  std::string help;
  std::unique_ptr<Command> command;
};

std::vector<Entry>& Entries() {
  static std::vector<Entry> entries;
  return entries;
}

// An empty value is most often a shell variable that was never set.
std::string CheckNotEmpty(const std::string& value) {
  return value.empty() ? "the value is empty" : "";
}

absl::Status UsageError(const CLI::App& app, const std::string& message) {
  const std::vector<CLI::App*> chosen = app.get_subcommands();
  return absl::InvalidArgumentError(absl::StrCat(
      message, "; see `cumulo ", chosen.empty() ? "" : chosen[0]->get_name() + " ", "--help`"));
}

}  // namespace

void Flags::Required(const std::string& names, std::string& value, const std::string& help) {
  command_.add_option(names, value, help)->required()->check(CheckNotEmpty)->option_text(" ");
}

void Flags::Optional(const std::string& names, const std::string& form,
                     std::optional<std::string>& value, const std::string& help) {
  const auto keep = [&value](const std::string& text) { value = text; };
  command_.add_option_function<std::string>(names, keep, help)
      ->check(CheckNotEmpty)
      ->option_text(form.empty() ? " " : form);
}

void Flags::Repeated(const std::string& names, const std::string& form,
                     std::vector<std::string>& values, const std::string& help) {
  command_.add_option(names, values, help)->allow_extra_args(false)->option_text(form);
}

void Flags::Integer(const std::string& names, int least, int most, std::optional<int>& value,
                    const std::string& help) {
  // CLI11 would read 010 as eight.
  const auto keep = [=, &value](const std::string& text) {
    if (absl::SimpleAtoi(text, &value.emplace()) && *value >= least && *value <= most) return;
    throw CLI::ValidationError(
        names, absl::StrCat("'", text, "' is no whole number from ", least, " to ", most));
  };
  command_.add_option_function<std::string>(names, keep, help)->option_text("N");
}

void Flags::Duration(const std::string& names, std::optional<double>& value,
                     const std::string& help) {
  const auto keep = [=, &value](const std::string& text) {
    absl::Duration duration;
    value = absl::ParseDuration(text, &duration) ? absl::ToDoubleSeconds(duration) : AsNumber(text);
    if (value > 0 && std::isfinite(*value)) return;
    throw CLI::ValidationError(names, "'" + text + "' is no time such as 90s, 45m or 1h30m");
  };
  command_.add_option_function<std::string>(names, keep, help)->option_text("TIME");
}

void Flags::Switch(const std::string& names, bool& value, const std::string& help) {
  command_.add_flag(names, value, help);
}

void Flags::Example(const std::string& command_line) {
  command_.footer("Example: " + command_line);
}

bool AddCommand(std::string name, std::string help, std::unique_ptr<Command> command) {
  Entries().push_back({std::move(name), std::move(help), std::move(command)});
  return true;
}

absl::StatusOr<Command*> ParseCommandLine(int argc, const char* const* argv) {
  CLI::App app("Cumulo, a wind tunnel as a service.", "cumulo");
  app.set_version_flag("--version", absl::StrCat("cumulo ", Version()));
  app.require_subcommand(0, 1);
  app.footer("To start: cumulo example ahmed && cumulo run ahmed.yaml");
  for (const Entry& entry : Entries()) {
    Flags flags(*app.add_subcommand(entry.name, entry.help));
    entry.command->Declare(flags);
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return nullptr;
  } catch (const CLI::ExtrasError&) {
    const bool has_command = !app.get_subcommands().empty();
    return UsageError(app, absl::StrCat("'", app.remaining(/*recurse=*/true).at(0), "' is ",
                                        has_command ? "not expected here" : "no command"));
  } catch (const CLI::ParseError& error) {
    return UsageError(app, error.what());
  }
  for (const Entry& entry : Entries()) {
    if (app.got_subcommand(entry.name)) return entry.command.get();
  }
  std::cerr << app.help();
  return absl::InvalidArgumentError("name a command");
}

}  // namespace cumulo
