#pragma once

#include "common/status.h"

namespace grpc {
class Status;
}

namespace cumulo {

// Both keep the code, the message and a CaseError's field.
grpc::Status ToRpcStatus(const absl::Status& status);
absl::Status FromRpcStatus(const grpc::Status& status);

}  // namespace cumulo
