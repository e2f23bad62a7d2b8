#pragma once

#include <string>

#include "common/status.h"
#include "cumulo/v1/case.pb.h"
#include "worker/geometry/mesh/triangles.h"

namespace cumulo {

// Keeps the parts that `mesh` lists, in that order, or all if it lists none. `field` is the list's.
absl::Status SelectParts(const v1::Mesh& mesh, const std::string& field, Soup& soup);

}  // namespace cumulo
