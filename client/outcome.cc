#include "client/outcome.h"

#include <absl/strings/strip.h>

#include <string>

namespace cumulo {

absl::Status OutcomeOf(const v1::Summary& summary) {
  if (summary.state() == v1::Summary::CANCELLED) return absl::AbortedError("the job was cancelled");
  if (summary.state() != v1::Summary::FAILED) return absl::OkStatus();
  const v1::Error& error = summary.error();
  if (error.code() != v1::Error::INVALID_CASE) return absl::AbortedError(error.message());
  if (!error.has_field()) return absl::InvalidArgumentError(error.message());
  return CaseError(error.field(),
                   std::string(absl::StripPrefix(error.message(), error.field() + ": ")));
}

int ExitStatusOf(const absl::Status& status) {
  switch (status.code()) {
    case absl::StatusCode::kOk:
      return 0;
    case absl::StatusCode::kInvalidArgument:
    case absl::StatusCode::kNotFound:
    case absl::StatusCode::kAlreadyExists:
    case absl::StatusCode::kFailedPrecondition:
    case absl::StatusCode::kPermissionDenied:
    case absl::StatusCode::kUnauthenticated:
      return 2;
    case absl::StatusCode::kUnavailable:
      return 3;
    default:
      return 1;
  }
}

}  // namespace cumulo
