#include "worker/process/failure.h"

#include <absl/strings/str_cat.h>

#include <exception>
#include <new>

namespace cumulo {
namespace {

v1::Error::Code CodeOf(const absl::Status& status) {
  switch (status.code()) {
    case absl::StatusCode::kInvalidArgument:
      return v1::Error::INVALID_CASE;
    case absl::StatusCode::kOutOfRange:
      return v1::Error::DIVERGED;
    case absl::StatusCode::kResourceExhausted:
      return v1::Error::OUT_OF_MEMORY;
    default:
      return v1::Error::INTERNAL;
  }
}

}  // namespace

v1::Error JobErrorOf(const absl::Status& status) {
  v1::Error error;
  error.set_code(CodeOf(status));
  error.set_message(std::string(status.message()));
  error.set_retryable(error.code() == v1::Error::INTERNAL);
  if (const std::string field = FieldOf(status); !field.empty()) error.set_field(field);
  return error;
}

absl::Status MachineFault(const std::string& context, const absl::Status& cause) {
  if (cause.ok()) return cause;
  return absl::InternalError(absl::StrCat(context, ": ", cause.message()));
}

absl::Status Guard(absl::FunctionRef<absl::Status()> body) {
  try {
    return body();
  } catch (const std::bad_alloc&) {
    return absl::ResourceExhaustedError(
        "the worker ran out of memory; use a larger domain.cell_size");
  } catch (const std::exception& exception) {
    return absl::InternalError(exception.what());
  }
}

}  // namespace cumulo
