#pragma once

#include <string>
#include <vector>

#include "common/status.h"
#include "cumulo/v1/case.pb.h"

namespace cumulo {

// Checks what can be told from the case alone: required settings, ranges, vector lengths, names,
// faces and formulas. The first fault is returned as a CaseError that names the fix.
absl::Status CheckCase(const v1::Case& spec);

// The error for faces that the fluid reaches and the case leaves out.
absl::Status MissingFaces(const std::vector<std::string>& names);

}  // namespace cumulo
