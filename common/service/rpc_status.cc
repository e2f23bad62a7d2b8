#include "common/service/rpc_status.h"

#include <absl/strings/strip.h>
#include <grpcpp/support/status.h>

#include <string>

#include "cumulo/v1/job_service.pb.h"

namespace cumulo {
namespace {

// Clients drop trailers above 8 KiB. Ours hold the message twice, once with up to three bytes for
// each of its own.
constexpr size_t kLongestMessage = 1500;
constexpr size_t kLongestField = 200;

std::string Shorten(absl::string_view text, size_t longest) {
  if (text.size() <= longest) return std::string(text);
  // Step back to the start of a UTF-8 character.
  while (longest > 0 && (text[longest] & 0xc0) == 0x80) --longest;
  return std::string(text.substr(0, longest)) + "...";
}

}  // namespace

grpc::Status ToRpcStatus(const absl::Status& status) {
  const auto code = static_cast<grpc::StatusCode>(status.code());
  const std::string message = Shorten(status.message(), kLongestMessage);
  const std::string field = FieldOf(status);
  if (field.empty() || field.size() > kLongestField) return {code, message};
  v1::Error error;
  error.set_code(v1::Error::INVALID_CASE);
  error.set_field(field);
  v1::StatusDetails details;
  details.set_code(code);
  details.set_message(message);
  details.add_details()->PackFrom(error);
  return {code, message, details.SerializeAsString()};
}

absl::Status FromRpcStatus(const grpc::Status& status) {
  const std::string message = status.error_message();
  v1::StatusDetails details;
  v1::Error error;
  if (details.ParseFromString(status.error_details()) && details.details_size() > 0 &&
      details.details(0).UnpackTo(&error) && error.has_field()) {
    return CaseError(error.field(), std::string(absl::StripPrefix(message, error.field() + ": ")));
  }
  return {static_cast<absl::StatusCode>(status.error_code()), message};
}

}  // namespace cumulo
