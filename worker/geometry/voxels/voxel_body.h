#pragma once

#include <memory>
#include <vector>

#include "worker/geometry/scene.h"

namespace cumulo {

// Reads and places the image of body `index`.
absl::StatusOr<std::unique_ptr<Shape>> LoadVoxelBody(const v1::Case& spec, int index,
                                                     const InputFiles& files,
                                                     std::vector<v1::Warning>& warnings);

}  // namespace cumulo
