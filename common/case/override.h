#pragma once

#include <string>

#include "common/case/document.h"
#include "common/status.h"

namespace cumulo {

// Applies the PATH=VALUE of a `--set` to a case's document. Keys are checked when it is read.
absl::Status ApplyOverride(const std::string& assignment, YamlNode& root);

}  // namespace cumulo
