#pragma once

#include <optional>
#include <string>

#include "common/service/security_flags.h"
#include "common/service/tls.h"
#include "common/status.h"

namespace cumulo {

// What a caller trusts and shows. The default has no TLS, and shows nothing.
struct Credentials {
  // Reads the files that the flags, or their environment variables, name.
  static absl::StatusOr<Credentials> Read(const CallerFlags& given);

  // Those who may sign the server's certificate, in PEM; empty for the system's. Nothing means no
  // TLS.
  std::optional<std::string> authorities;
  // The name that the certificate must have, if not the host's.
  std::string server_name;
  std::optional<Identity> identity;
  std::string token;
};

}  // namespace cumulo
