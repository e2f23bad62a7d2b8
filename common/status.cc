#include "common/status.h"

#include <absl/strings/cord.h>

namespace cumulo {
namespace {

constexpr char kFieldPayload[] = "cumulo.v1/field";

}  // namespace

absl::Status CaseError(const std::string& field, const std::string& message) {
  absl::Status status = absl::InvalidArgumentError(field + ": " + message);
  status.SetPayload(kFieldPayload, absl::Cord(field));
  return status;
}

std::string FieldOf(const absl::Status& status) {
  return std::string(status.GetPayload(kFieldPayload).value_or(absl::Cord()));
}

}  // namespace cumulo
