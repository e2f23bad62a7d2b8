#pragma once

#include "common/status.h"
#include "cumulo/v1/case.pb.h"

namespace cumulo {

// The sections, lines, planes, profiles and surfaces of a case whose domain is checked.
absl::Status CheckGauges(const v1::Case& spec);

}  // namespace cumulo
