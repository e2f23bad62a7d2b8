#include "common/status.h"

#include <absl/strings/cord.h>

namespace cumulo {
namespace {

constexpr char kFieldPayload[] = "cumulo.v1/field";
constexpr char kBytesPayload[] = "cumulo.v1/needed_bytes";

}  // namespace

absl::Status CaseError(const std::string& field, const std::string& message) {
  absl::Status status = absl::InvalidArgumentError(field + ": " + message);
  status.SetPayload(kFieldPayload, absl::Cord(field));
  return status;
}

std::string FieldOf(const absl::Status& status) {
  return std::string(status.GetPayload(kFieldPayload).value_or(absl::Cord()));
}

absl::Status OutOfMemory(const std::string& message, int64_t needed_bytes) {
  absl::Status status = absl::ResourceExhaustedError(message);
  status.SetPayload(kBytesPayload, absl::Cord(std::to_string(needed_bytes)));
  return status;
}

int64_t NeededBytes(const absl::Status& status) {
  return std::stoll(std::string(status.GetPayload(kBytesPayload).value_or(absl::Cord("0"))));
}

bool IsDiskFull(const absl::Status& status) {
  return absl::IsResourceExhausted(status) && !status.GetPayload(kBytesPayload);
}

}  // namespace cumulo
