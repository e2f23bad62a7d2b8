#pragma once

#include <cstdint>
#include <string>

#include "common/status.h"
#include "cumulo/v1/job_service.pb.h"

// What the CLI checks before any upload, and the server checks again.

namespace cumulo {

// InvalidArgument if the case, the labels or the request id are too large.
absl::Status CheckRequestSize(const v1::SubmitJobRequest& request);

absl::Status CheckLabels(const google::protobuf::Map<std::string, std::string>& labels);

// A CaseError if the file in a setting, such as `bodies[0].mesh.file`, is too large.
absl::Status CheckInputSize(const std::string& field, int64_t bytes);

}  // namespace cumulo
