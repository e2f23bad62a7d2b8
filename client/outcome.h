#pragma once

#include "common/status.h"
#include "cumulo/v1/summary.pb.h"

namespace cumulo {

// OK unless the job failed or was cancelled. A fault of the case is a CaseError.
absl::Status OutcomeOf(const v1::Summary& summary);

// 0 success, 1 failure, 2 bad input, 3 no server.
int ExitStatusOf(const absl::Status& status);

}  // namespace cumulo
