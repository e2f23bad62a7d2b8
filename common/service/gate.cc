#include "common/service/gate.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <openssl/crypto.h>

#include <algorithm>

#include "common/service/digest.h"
#include "common/service/tokens.h"

namespace cumulo {
namespace {

constexpr char kClientUri[] = "cumulo:client";
constexpr char kWorkerUri[] = "cumulo:worker";

std::string BearerToken(absl::string_view authorization) {
  constexpr absl::string_view kScheme = "bearer ";
  if (!absl::StartsWithIgnoreCase(authorization, kScheme)) return "";
  return std::string(absl::StripAsciiWhitespace(authorization.substr(kScheme.size())));
}

}  // namespace

absl::StatusOr<Gate> Gate::Read(const ListenerFlags& flags) {
  Gate gate;
  CUMULO_ASSIGN_OR_RETURN(gate.identity_, Identity::Read("--tls-", flags.cert, flags.key));
  if (flags.client_ca) {
    if (!gate.identity_) {
      return absl::InvalidArgumentError("--tls-client-ca needs --tls-cert and --tls-key");
    }
    CUMULO_ASSIGN_OR_RETURN(gate.authorities_,
                            ReadAuthorities("--tls-client-ca", *flags.client_ca));
  }
  CUMULO_ASSIGN_OR_RETURN(
      const auto clients,
      ReadTokens("--client-token-file", flags.client_token_file, kClientTokensVariable));
  CUMULO_ASSIGN_OR_RETURN(
      const auto workers,
      ReadTokens("--worker-token-file", flags.worker_token_file, kWorkerTokensVariable));
  CUMULO_RETURN_IF_ERROR(gate.AddTokens(clients, kClients));
  CUMULO_RETURN_IF_ERROR(gate.AddTokens(workers, kWorkers));
  return gate;
}

absl::Status Gate::AddTokens(const std::vector<std::string>& tokens, Roles roles) {
  for (const std::string& token : tokens) {
    if (RolesOfToken(token).value_or(roles).client != roles.client) {
      return absl::InvalidArgumentError("clients and workers share a token; give each their own");
    }
    tokens_.push_back({DigestOf(token), roles});
  }
  return absl::OkStatus();
}

// Digests have one length, and all are compared in full, so the time taken tells nothing.
std::optional<Roles> Gate::RolesOfToken(const std::string& token) const {
  const std::string digest = DigestOf(token);
  std::optional<Roles> roles;
  for (const Token& known : tokens_) {
    if (CRYPTO_memcmp(known.digest.data(), digest.data(), digest.size()) == 0) roles = known.roles;
  }
  return roles;
}

absl::Status Gate::CheckListening(const Address& address, bool allow_strangers) const {
  if (address.is_local() || (identity_ && authenticates())) return absl::OkStatus();
  if (authenticates()) {
    return absl::InvalidArgumentError(
        address.ToString() + " is open to the network, which tokens would cross in clear; " +
        "add --tls-cert and --tls-key");
  }
  if (allow_strangers) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(
      address.ToString(), " is open to the network, with no authentication; use 127.0.0.1:",
      address.port, ", or add ", identity_ ? "" : "--tls-cert and --tls-key with ",
      "--client-token-file or --tls-client-ca, or pass ", kAllowNetworkFlag));
}

absl::StatusOr<Roles> Gate::Identify(const Caller& caller) const {
  if (!authenticates()) return kClientsAndWorkers;
  if (!tokens_.empty() && !caller.authorization.empty()) {
    if (const auto roles = RolesOfToken(BearerToken(caller.authorization))) return *roles;
    return absl::UnauthenticatedError("the server does not know this token; ask for a current one");
  }
  const Roles roles{.client = std::ranges::contains(caller.certificate_uris, kClientUri),
                    .worker = std::ranges::contains(caller.certificate_uris, kWorkerUri)};
  if (roles.client || roles.worker) return roles;
  if (tokens_.empty()) {
    return absl::UnauthenticatedError(absl::StrCat(
        "the certificate gives no role; it needs the alternative name URI:", kClientUri,
        " or URI:", kWorkerUri));
  }
  return absl::UnauthenticatedError(
      "the server needs a bearer token; give it with --token-file or CUMULO_TOKEN");
}

absl::Status CheckRole(Roles held, Roles allowed, const std::string& what) {
  if ((held.client && allowed.client) || (held.worker && allowed.worker)) return absl::OkStatus();
  if (!allowed.client && !allowed.worker) {
    return absl::PermissionDeniedError(what + " is open to no role");
  }
  return absl::PermissionDeniedError(
      absl::StrCat(what, " is for ", allowed.client ? "clients" : "workers",
                   ", but this token or certificate is a ", held.client ? "client's" : "worker's"));
}

}  // namespace cumulo
