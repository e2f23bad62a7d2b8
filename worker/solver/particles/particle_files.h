#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "common/status.h"
#include "worker/solver/particles/census.h"

namespace cumulo {

// A .vtp file with a vertex for each particle that is inside or deposited.
absl::Status WriteParticleCloud(const Census& census, bool compressed,
                                const std::filesystem::path& path);

// A .csv file with a row for each that is deposited or gone. `surfaces` are names, by patch.
absl::Status WriteParticleTable(const Census& census, const std::vector<std::string>& surfaces,
                                const std::filesystem::path& path);

}  // namespace cumulo
