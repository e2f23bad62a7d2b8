#include "worker/process/failure.h"

#include <absl/strings/str_cat.h>

#include "common/plan/plan.h"

namespace cumulo {
namespace {

v1::Error::Code CodeOf(const absl::Status& status) {
  switch (status.code()) {
    case absl::StatusCode::kInvalidArgument:
      return v1::Error::INVALID_CASE;
    case absl::StatusCode::kOutOfRange:
      return v1::Error::DIVERGED;
    case absl::StatusCode::kResourceExhausted:
      return IsDiskFull(status) ? v1::Error::DISK_FULL : v1::Error::OUT_OF_MEMORY;
    default:
      return v1::Error::INTERNAL;
  }
}

}  // namespace

v1::Error JobErrorOf(const absl::Status& status) {
  v1::Error error;
  error.set_code(CodeOf(status));
  error.set_message(std::string(status.message()));
  error.set_retryable(error.code() == v1::Error::INTERNAL || error.code() == v1::Error::DISK_FULL);
  if (const std::string field = FieldOf(status); !field.empty()) error.set_field(field);
  return error;
}

absl::Status MachineFault(const std::string& context, const absl::Status& cause) {
  if (cause.ok()) return cause;
  return {IsDiskFull(cause) ? cause.code() : absl::StatusCode::kInternal,
          absl::StrCat(context, ": ", cause.message())};
}

v1::Warning NoCheckpoint(const absl::Status& cause) {
  return MakeWarning(
      "no_checkpoint",
      absl::StrCat(
          "a checkpoint could not be saved (", cause.message(),
          "), so to go on the job must repeat the steps since an earlier one, or since the start"));
}

}  // namespace cumulo
