#include "common/service/credentials.h"

#include "common/service/tokens.h"

namespace cumulo {

absl::StatusOr<Credentials> Credentials::Read(const CallerFlags& given) {
  const CallerFlags flags = given.OrEnvironment();
  Credentials credentials;
  if (flags.server_ca == "system") {
    credentials.authorities = "";
  } else if (flags.server_ca) {
    CUMULO_ASSIGN_OR_RETURN(credentials.authorities,
                            ReadAuthorities("--server-ca", *flags.server_ca));
  } else if (flags.server_name || flags.cert) {
    return absl::InvalidArgumentError(std::string(flags.cert ? "--cert" : "--server-name") +
                                      " needs TLS; add --server-ca FILE, or --server-ca system");
  }
  credentials.server_name = flags.server_name.value_or("");
  CUMULO_ASSIGN_OR_RETURN(credentials.identity, Identity::Read("--", flags.cert, flags.key));
  CUMULO_ASSIGN_OR_RETURN(const auto tokens,
                          ReadTokens("--token-file", flags.token_file, kTokenVariable));
  if (tokens.size() > 1) {
    return absl::InvalidArgumentError(
        "--token-file or CUMULO_TOKEN holds several tokens; give one");
  }
  if (!tokens.empty()) credentials.token = tokens[0];
  return credentials;
}

}  // namespace cumulo
