#pragma once

#include <string>

#include "common/status.h"

namespace cumulo {

// InvalidArgument unless a result file's name stays inside any folder that it is joined to. Its
// parts, between slashes, hold letters, digits, `_`, `-` and `.`, and start with neither of the
// last two.
absl::Status CheckResultName(const std::string& name);

}  // namespace cumulo
