#pragma once

#include <string_view>

#include "common/status.h"
#include "worker/output/field.h"

namespace cumulo {

// Reads back the velocity, pressure and solids of a .vti file that FieldSeries wrote, and any of
// the named scalars that it has.
absl::StatusOr<Field> ParseField(std::string_view bytes,
                                 const std::vector<std::string>& scalars = {});

}  // namespace cumulo
