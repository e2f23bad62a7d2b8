#pragma once

#include <absl/functional/function_ref.h>

#include <optional>
#include <string>
#include <vector>

#include "common/status.h"

// The security flags that the three programs share. A token is never a flag's value, because other
// users can read a command line.

namespace cumulo {

inline constexpr char kAllowNetworkFlag[] = "--allow-unauthenticated-network-access";

inline constexpr char kTokenVariable[] = "CUMULO_TOKEN";
inline constexpr char kClientTokensVariable[] = "CUMULO_CLIENT_TOKENS";
inline constexpr char kWorkerTokensVariable[] = "CUMULO_WORKER_TOKENS";

// Takes a flag's name, the word for its value in the help, its value and its help.
using FlagVisitor = absl::FunctionRef<void(const std::string&, const std::string&,
                                           std::optional<std::string>&, const std::string&)>;

// All of the small file that a flag names. An error gives the flag but not the path, where a user
// may have typed a secret by mistake.
absl::StatusOr<std::string> ReadFlagFile(const std::string& flag, const std::string& path);

// The value of an environment variable, unless it is unset or empty.
std::optional<std::string> Variable(const char* name);

// Whom a program lets in.
struct ListenerFlags {
  // Only a server has workers for callers.
  void Visit(bool of_server, FlagVisitor visit);
  // Those that were given, as another program's arguments.
  std::vector<std::string> Arguments(bool of_server) const;

  std::optional<std::string> cert, key, client_ca, client_token_file, worker_token_file;
};

// How a program reaches its server. Each flag has an environment variable: CUMULO_SERVER_CA for
// --server-ca.
struct CallerFlags {
  void Visit(FlagVisitor visit);
  // With the variables' values for the flags that were left out.
  CallerFlags OrEnvironment() const;
  // All the variables that a caller reads.
  static std::vector<std::string> Variables();

  std::optional<std::string> server_ca, server_name, cert, key, token_file;
};

}  // namespace cumulo
