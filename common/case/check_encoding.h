#pragma once

#include "common/status.h"
#include "cumulo/v1/case.pb.h"

namespace cumulo {

// The part of CheckCase that holds for every field: no unknown fields or enum values, finite
// numbers, printable text, and formulas that parse.
absl::Status CheckEncoding(const v1::Case& spec);

}  // namespace cumulo
