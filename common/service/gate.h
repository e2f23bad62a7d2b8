#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/service/address.h"
#include "common/service/security_flags.h"
#include "common/service/tls.h"
#include "common/status.h"

namespace cumulo {

struct Roles {
  bool client = false;
  bool worker = false;
};

inline constexpr Roles kClients{.client = true};
inline constexpr Roles kWorkers{.worker = true};
inline constexpr Roles kClientsAndWorkers{.client = true, .worker = true};

// What a caller shows.
struct Caller {
  std::string authorization;                  // The header's value, or empty.
  std::vector<std::string> certificate_uris;  // Of a certificate that TLS has verified.
};

// Whom a program lets in, over gRPC and HTTP alike. The default has no TLS, and lets everyone in.
class Gate {
 public:
  // Reads the files that the flags name, and the tokens in the environment.
  static absl::StatusOr<Gate> Read(const ListenerFlags& flags);

  // Nothing without TLS.
  const std::optional<Identity>& identity() const { return identity_; }
  // Those who sign callers' certificates, in PEM; empty if callers need none.
  const std::string& authorities() const { return authorities_; }
  bool authenticates() const { return !tokens_.empty() || !authorities_.empty(); }

  // InvalidArgument if listening there would let strangers in, and the user has not allowed that,
  // or would draw tokens over the network in clear.
  absl::Status CheckListening(const Address& address, bool allow_strangers) const;

  // The roles of the caller's token or, if it shows none, of its certificate. Unauthenticated if it
  // has none.
  absl::StatusOr<Roles> Identify(const Caller& caller) const;

 private:
  struct Token {
    std::string digest;
    Roles roles;
  };

  absl::Status AddTokens(const std::vector<std::string>& tokens, Roles roles);
  std::optional<Roles> RolesOfToken(const std::string& token) const;

  std::optional<Identity> identity_;
  std::string authorities_;
  std::vector<Token> tokens_;
};

// PermissionDenied unless a caller has one of the roles that `what` is open to.
absl::Status CheckRole(Roles held, Roles allowed, const std::string& what);

}  // namespace cumulo
