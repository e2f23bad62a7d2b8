#include "server/admission.h"

#include <absl/strings/str_cat.h>

#include <optional>

#include "common/plan/plan.h"
#include "common/service/case_inputs.h"
#include "common/service/result_name.h"
#include "common/version.h"

namespace cumulo {
namespace {

// These keep a job well inside the 4 MiB that gRPC clients take by default.
constexpr size_t kLargestCase = 1 << 20;
constexpr size_t kMostLabels = 64;
constexpr size_t kLongestText = 1024;

absl::Status CheckSizes(const v1::SubmitJobRequest& request) {
  if (request.case_().ByteSizeLong() > kLargestCase) {
    return absl::InvalidArgumentError("the case is larger than 1 MiB; use fewer bodies or probes");
  }
  if (request.labels().size() > kMostLabels) {
    return absl::InvalidArgumentError(absl::StrCat("a job takes at most ", kMostLabels, " labels"));
  }
  for (const auto& [key, value] : request.labels()) {
    if (key.empty() || key.size() + value.size() > kLongestText) {
      return absl::InvalidArgumentError(
          absl::StrCat("a label needs a key, and takes at most ", kLongestText, " bytes in all"));
    }
  }
  if (request.request_id().size() > kLongestText) {
    return absl::InvalidArgumentError(
        absl::StrCat("a request id takes at most ", kLongestText, " bytes"));
  }
  return absl::OkStatus();
}

// A newer client's setting would otherwise be ignored in silence.
absl::Status CheckAllFieldsKnown(const v1::SubmitJobRequest& request) {
  v1::SubmitJobRequest known = request;
  known.DiscardUnknownFields();
  if (known.ByteSizeLong() == request.ByteSizeLong()) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat("the job has a setting that this server, Cumulo ",
                                                 Version(), ", lacks; update the server"));
}

absl::Status CheckUploaded(const CaseInput& input, const BlobStore& blobs) {
  if (const absl::Status form = CheckDigest(input.digest); !form.ok()) {
    return CaseError(input.field, std::string(form.message()));
  }
  CUMULO_ASSIGN_OR_RETURN(const std::optional<int64_t> size, blobs.Find(input.digest));
  if (size) return absl::OkStatus();
  return absl::FailedPreconditionError(
      absl::StrCat(input.field, ": the server has no blob ", input.digest, "; upload it first"));
}

}  // namespace

absl::Status CheckSubmission(const v1::SubmitJobRequest& request, const BlobStore& blobs) {
  CUMULO_RETURN_IF_ERROR(CheckSizes(request));
  CUMULO_RETURN_IF_ERROR(CheckAllFieldsKnown(request));
  CUMULO_RETURN_IF_ERROR(MakePlan(request.case_()).status());
  for (const CaseInput& input : InputsOf(request.case_())) {
    CUMULO_RETURN_IF_ERROR(CheckUploaded(input, blobs));
  }
  return absl::OkStatus();
}

absl::Status CheckReport(const v1::ReportRequest& report, const BlobStore& blobs) {
  if (report.number() < 1) return absl::InvalidArgumentError("reports are numbered from 1");
  if (!v1::ReportRequest::Outcome_IsValid(report.outcome())) {
    return absl::InvalidArgumentError("the report has an outcome that this server lacks");
  }
  if (report.has_error() != (report.outcome() == v1::ReportRequest::OUTCOME_FAILED)) {
    return absl::InvalidArgumentError("a report has an error if, and only if, the job failed");
  }
  for (const v1::ResultFile& file : report.files()) {
    CUMULO_RETURN_IF_ERROR(CheckResultName(file.name()));
    CUMULO_ASSIGN_OR_RETURN(const std::optional<int64_t> size, blobs.Find(file.digest()));
    if (size != file.size()) {
      return absl::FailedPreconditionError(
          absl::StrCat(file.name(), " is not stored with that digest and size; upload it first"));
    }
  }
  return absl::OkStatus();
}

}  // namespace cumulo
