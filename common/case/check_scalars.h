#pragma once

#include "common/status.h"
#include "cumulo/v1/case.pb.h"

namespace cumulo {

// The part of CheckCase for the scalars, and for the solids that conduct one. The boundaries, the
// bodies and the zones are checked already.
absl::Status CheckScalars(const v1::Case& spec);

}  // namespace cumulo
