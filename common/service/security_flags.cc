#include "common/service/security_flags.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <system_error>

#include "common/limits.h"

namespace cumulo {
namespace {

std::string VariableOf(const std::string& flag) {
  return "CUMULO" + absl::AsciiStrToUpper(absl::StrReplaceAll(flag.substr(1), {{"-", "_"}}));
}

}  // namespace

absl::StatusOr<std::string> ReadFlagFile(const std::string& flag, const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string text;
  for (char c = 0; text.size() < kLargestFlagFile && file.get(c);) text += c;
  if (file.eof()) return text;
  return absl::InvalidArgumentError(
      flag + ": cannot read the file: " + std::generic_category().message(file ? EFBIG : errno));
}

std::optional<std::string> Variable(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

void ListenerFlags::Visit(bool of_server, FlagVisitor visit) {
  visit("--tls-cert", "FILE", cert, "Serve TLS with this certificate, in PEM");
  visit("--tls-key", "FILE", key, "Its private key");
  visit("--tls-client-ca", "FILE", client_ca, "Callers need a certificate from this authority");
  visit("--client-token-file", "FILE", client_token_file, "The tokens of clients, one a line");
  if (!of_server) return;
  visit("--worker-token-file", "FILE", worker_token_file, "The tokens of workers, one a line");
}

std::vector<std::string> ListenerFlags::Arguments(bool of_server) const {
  std::vector<std::string> arguments;
  ListenerFlags(*this).Visit(of_server, [&](const auto& flag, auto&, auto& value, auto&) {
    if (value) arguments.insert(arguments.end(), {flag, *value});
  });
  return arguments;
}

void CallerFlags::Visit(FlagVisitor visit) {
  visit("--server-ca", "FILE", server_ca, "Use TLS, and trust this authority, or `system`");
  visit("--server-name", "HOST", server_name, "The name in the server's certificate, if not HOST");
  visit("--cert", "FILE", cert, "A certificate to show the server, in PEM");
  visit("--key", "FILE", key, "Its private key");
  visit("--token-file", "FILE", token_file, "A token to show the server (or set CUMULO_TOKEN)");
}

CallerFlags CallerFlags::OrEnvironment() const {
  CallerFlags flags = *this;
  flags.Visit([](const auto& flag, auto&, auto& value, auto&) {
    if (!value) value = Variable(VariableOf(flag).c_str());
  });
  return flags;
}

std::vector<std::string> CallerFlags::Variables() {
  std::vector<std::string> names = {kTokenVariable};
  CallerFlags().Visit(
      [&](const auto& flag, auto&, auto&, auto&) { names.push_back(VariableOf(flag)); });
  return names;
}

}  // namespace cumulo
