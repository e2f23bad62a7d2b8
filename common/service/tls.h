#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/status.h"

struct ssl_ctx_st;
struct ssl_st;

namespace cumulo {

// A certificate, with any intermediate ones after it, and its private key, in PEM.
struct Identity {
  // Checks that the two belong together and are in date. Nothing if neither file is given. The
  // flags are PREFIX + "cert" and PREFIX + "key".
  static absl::StatusOr<std::optional<Identity>> Read(const std::string& prefix,
                                                      const std::optional<std::string>& cert_file,
                                                      const std::optional<std::string>& key_file);

  std::string chain;
  std::string key;
};

// The certificates, in PEM, of the authorities in the file of a flag.
absl::StatusOr<std::string> ReadAuthorities(const std::string& flag, const std::string& file);

// Makes OpenSSL serve as `identity`. Unless `authorities` is empty, callers need a certificate
// that one of them signed.
bool ConfigureTlsServer(ssl_ctx_st& context, const Identity& identity,
                        const std::string& authorities);

// The URIs among the alternative names of the caller's certificate.
std::vector<std::string> PeerUris(const ssl_st& connection);

}  // namespace cumulo
