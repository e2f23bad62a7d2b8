#pragma once

#include <memory>

#include "worker/geometry/shape.h"

namespace cumulo {

// The cut through `shape` at z = 0, endless along z. Its triangles are those of the whole shape.
std::unique_ptr<Shape> MakeSection(std::unique_ptr<Shape> shape);

}  // namespace cumulo
