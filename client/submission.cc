#include "client/submission.h"

#include <unistd.h>

#include "client/terminal/text.h"
#include "common/plan/plan.h"
#include "common/service/case_inputs.h"
#include "common/service/files.h"

namespace cumulo {
namespace {

absl::Status AddLabel(const std::string& label, v1::SubmitJobRequest& request) {
  const size_t equals = label.find('=');
  if (equals == 0 || equals == std::string::npos || !IsUtf8(label)) {
    return absl::InvalidArgumentError("--label " + label +
                                      ": write KEY=VALUE in UTF-8, such as project=wing");
  }
  const std::string key = label.substr(0, equals);
  if (!request.mutable_labels()->insert({key, label.substr(equals + 1)}).second) {
    return absl::InvalidArgumentError("--label " + key + " is given twice");
  }
  return absl::OkStatus();
}

// Empty if the file can be read.
std::string WhyUnreadable(const std::filesystem::path& file) {
  if (access(file.c_str(), R_OK) != 0) return std::string(FileError("read", file).message());
  return std::filesystem::is_regular_file(file) ? "" : file.string() + " is not a file";
}

}  // namespace

absl::StatusOr<Submission> Submission::Prepare(const SubmitOptions& options) {
  CUMULO_ASSIGN_OR_RETURN(CaseFile file, CaseFile::Read(options.case_path, options.overrides));
  Submission submission(std::move(file), std::filesystem::path(options.case_path).parent_path());
  v1::SubmitJobRequest& request = submission.request_;
  *request.mutable_case_() = submission.file_.spec();
  CUMULO_RETURN_IF_ERROR(submission.Locate(MakePlan(request.case_()).status()));
  CUMULO_RETURN_IF_ERROR(submission.Locate(submission.CheckFiles()));
  for (const std::string& label : options.labels) CUMULO_RETURN_IF_ERROR(AddLabel(label, request));
  request.set_request_id(options.request_id.value_or(""));
  if (!IsUtf8(request.request_id()))
    return absl::InvalidArgumentError("--request-id must be UTF-8");
  request.set_priority(options.priority.value_or(0));
  return submission;
}

absl::Status Submission::CheckFiles() {
  absl::Status status;
  ForEachFile(*request_.mutable_case_(), [&](const NamedFile& file, const std::string&) {
    const std::string fault = WhyUnreadable(folder_ / file.path);
    if (fault.empty()) return;
    status.Update(CaseError(file.setting + "." + file.key,
                            fault + "; give the path from the case file's folder"));
  });
  return status;
}

absl::StatusOr<v1::Job> Submission::Submit(const Client& client) const {
  v1::SubmitJobRequest request = request_;
  absl::Status uploads;
  ForEachFile(*request.mutable_case_(), [&](const NamedFile& file, std::string& digest) {
    if (!uploads.ok()) return;
    const absl::StatusOr<std::string> uploaded = client.Upload(folder_ / file.path);
    uploads = uploaded.status();
    digest = uploaded.value_or("");
  });
  CUMULO_RETURN_IF_ERROR(uploads);
  absl::StatusOr<v1::Job> job = client.Submit(request);
  if (!job.ok()) return Locate(job.status());
  return job;
}

}  // namespace cumulo
