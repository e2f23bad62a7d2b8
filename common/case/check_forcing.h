#pragma once

#include "common/status.h"
#include "cumulo/v1/case.pb.h"

namespace cumulo {

// The part of CheckCase for the flow control, the zones and the rotating frame. The domain, the
// boundaries and the bodies are checked already.
absl::Status CheckForcing(const v1::Case& spec);

}  // namespace cumulo
