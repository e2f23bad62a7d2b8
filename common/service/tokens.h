#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/status.h"

namespace cumulo {

// The bearer tokens in `file`, one a line, or else in an environment variable; none if neither is
// given. An error names `flag` or the variable, and never quotes a token.
absl::StatusOr<std::vector<std::string>> ReadTokens(const std::string& flag,
                                                    const std::optional<std::string>& file,
                                                    const char* variable);

}  // namespace cumulo
