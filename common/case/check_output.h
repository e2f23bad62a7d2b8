#pragma once

#include "common/status.h"
#include "cumulo/v1/case.pb.h"

namespace cumulo {

// The rules of the field files under `output`, in a case whose domain is checked.
absl::Status CheckOutput(const v1::Case& spec);

}  // namespace cumulo
