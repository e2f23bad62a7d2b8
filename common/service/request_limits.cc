#include "common/service/request_limits.h"

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

#include "common/limits.h"

namespace cumulo {

absl::Status CheckRequestSize(const v1::SubmitJobRequest& request) {
  if (request.case_().ByteSizeLong() > kLargestCase) {
    return absl::InvalidArgumentError(
        absl::StrCat("the case is larger than ", kLargestCase >> 20,
                     " MiB; use fewer bodies or probes, or shorter names"));
  }
  CUMULO_RETURN_IF_ERROR(CheckLabels(request.labels()));
  if (request.request_id().size() > kLongestRequestId) {
    return absl::InvalidArgumentError(
        absl::StrCat("a request id takes at most ", kLongestRequestId, " bytes"));
  }
  return absl::OkStatus();
}

absl::Status CheckLabels(const google::protobuf::Map<std::string, std::string>& labels) {
  if (labels.size() > kMostLabels) {
    return absl::InvalidArgumentError(absl::StrCat("a job takes at most ", kMostLabels, " labels"));
  }
  for (const auto& [key, value] : labels) {
    if (key.empty() || key.size() + value.size() > kLongestLabel) {
      return absl::InvalidArgumentError(
          absl::StrCat("a label needs a key, and takes at most ", kLongestLabel, " bytes in all"));
    }
  }
  return absl::OkStatus();
}

absl::Status CheckInputSize(const std::string& field, int64_t bytes) {
  const bool is_mesh = absl::StrContains(field, ".mesh.");
  const int64_t largest = is_mesh ? kLargestMesh : kLargestBlob;
  if (bytes <= largest) return absl::OkStatus();
  return CaseError(field,
                   absl::StrCat("the file is larger than the limit of ", largest >> 30, " GiB",
                                is_mesh ? "; export a coarser mesh, as binary STL" : ""));
}

}  // namespace cumulo
