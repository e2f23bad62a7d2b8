#include "server/admission.h"

#include <absl/strings/str_cat.h>

#include <cmath>
#include <optional>

#include "common/limits.h"
#include "common/service/case_inputs.h"
#include "common/service/request_limits.h"
#include "common/service/result_name.h"
#include "common/version.h"
#include "server/queue/job_case.h"
#include "server/queue/need.h"

namespace cumulo {
namespace {

// A newer client's setting would otherwise be ignored in silence.
template <class Request>
absl::Status CheckAllFieldsKnown(const Request& request) {
  Request known = request;
  known.DiscardUnknownFields();
  if (known.ByteSizeLong() == request.ByteSizeLong()) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("the request has a setting that this server, Cumulo ", Version(),
                   ", lacks; update the server"));
}

absl::Status CheckWallTime(double seconds) {
  if (std::isfinite(seconds) && seconds >= 0) return absl::OkStatus();
  return absl::InvalidArgumentError(
      "the wall-time limit must be a number of seconds, or 0 for none");
}

absl::Status CheckUploaded(const std::string& field, const std::string& digest,
                           const BlobStore& blobs) {
  if (const absl::Status form = CheckDigest(digest); !form.ok()) {
    return CaseError(field, std::string(form.message()));
  }
  CUMULO_ASSIGN_OR_RETURN(const std::optional<int64_t> size, blobs.Find(digest));
  if (size) return CheckInputSize(field, *size);
  return absl::FailedPreconditionError(
      absl::StrCat(field, ": the server has no blob ", digest, "; upload it first"));
}

template <class File>
absl::Status CheckStored(const std::string& name, const File& file, const BlobStore& blobs) {
  CUMULO_ASSIGN_OR_RETURN(const std::optional<int64_t> size, blobs.Find(file.digest()));
  if (size == file.size()) return absl::OkStatus();
  return absl::FailedPreconditionError(
      absl::StrCat(name, " is not stored with that digest and size; upload it first"));
}

bool IsFailure(v1::ReportRequest::Outcome outcome) {
  return outcome == v1::ReportRequest::OUTCOME_FAILED ||
         outcome == v1::ReportRequest::OUTCOME_DEVICE_BROKEN ||
         outcome == v1::ReportRequest::OUTCOME_TOO_LARGE;
}

}  // namespace

absl::StatusOr<Need> CheckSubmission(const v1::SubmitJobRequest& request, const BlobStore& blobs) {
  CUMULO_RETURN_IF_ERROR(CheckRequestSize(request));
  CUMULO_RETURN_IF_ERROR(CheckAllFieldsKnown(request));
  CUMULO_RETURN_IF_ERROR(CheckWallTime(request.options().wall_time_limit()));
  if (!v1::DeviceKind_IsValid(request.options().device())) {
    return absl::InvalidArgumentError("the job asks for a kind of device that this server lacks");
  }
  CUMULO_ASSIGN_OR_RETURN(Need need, NeedOf(request.case_(), request.options()));
  v1::Case spec = request.case_();
  absl::Status uploaded;
  ForEachFile(spec, [&](const NamedFile& file, const std::string& digest) {
    if (!NamesAJob(file, digest))
      uploaded.Update(CheckUploaded(file.setting + ".digest", digest, blobs));
  });
  CUMULO_RETURN_IF_ERROR(uploaded);
  return need;
}

absl::Status CheckResume(const v1::ResumeJobRequest& request) {
  CUMULO_RETURN_IF_ERROR(CheckAllFieldsKnown(request));
  return CheckWallTime(request.wall_time_limit());
}

absl::Status CheckFilters(const v1::ListJobsRequest& request) {
  CUMULO_RETURN_IF_ERROR(CheckAllFieldsKnown(request));
  return CheckLabels(request.labels());
}

absl::Status CheckWorker(const v1::Worker& worker) {
  if (worker.id().empty() || worker.ByteSizeLong() > kLongestText) {
    return absl::InvalidArgumentError(absl::StrCat("a worker needs an id, and takes at most ",
                                                   kLongestText, " bytes to describe"));
  }
  constexpr int64_t kMostBytes = 1e18;
  if (!v1::DeviceKind_IsValid(worker.kind()) || worker.memory_bytes() < 0 ||
      worker.memory_bytes() > kMostBytes) {
    return absl::InvalidArgumentError("the worker has a device that this server does not know");
  }
  return absl::OkStatus();
}

absl::Status CheckReport(const v1::ReportRequest& report, const BlobStore& blobs) {
  if (report.number() < 1) return absl::InvalidArgumentError("reports are numbered from 1");
  if (!v1::ReportRequest::Outcome_IsValid(report.outcome())) {
    return absl::InvalidArgumentError("the report has an outcome that this server lacks");
  }
  if (report.has_error() != IsFailure(report.outcome())) {
    return absl::InvalidArgumentError("a report has an error if, and only if, the attempt failed");
  }
  for (const v1::ResultFile& file : report.files()) {
    CUMULO_RETURN_IF_ERROR(CheckResultName(file.name()));
    CUMULO_RETURN_IF_ERROR(CheckStored(file.name(), file, blobs));
  }
  if (!report.has_checkpoint()) return absl::OkStatus();
  return CheckStored("the checkpoint", report.checkpoint(), blobs);
}

}  // namespace cumulo
