#pragma once

#include <vector>

#include "worker/grid/grid.h"
#include "worker/kernels/collision/gradients.h"

namespace cumulo {

// One for each word of the fluid mask.
std::vector<OpenFaces> FindOpenFaces(const Grid& grid);

}  // namespace cumulo
