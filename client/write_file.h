#pragma once

#include <filesystem>
#include <string_view>

#include "common/status.h"

namespace cumulo {

// Creates a file with all of `bytes`, or none. It never replaces one.
absl::Status WriteNewFile(const std::filesystem::path& path, std::string_view bytes);

}  // namespace cumulo
