#include "client/submission.h"

#include <absl/strings/str_cat.h>
#include <unistd.h>

#include "client/terminal/text.h"
#include "common/plan/plan.h"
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
  CUMULO_RETURN_IF_ERROR(submission.Locate(submission.CheckMeshes()));
  for (const std::string& label : options.labels) CUMULO_RETURN_IF_ERROR(AddLabel(label, request));
  request.set_request_id(options.request_id.value_or(""));
  if (!IsUtf8(request.request_id()))
    return absl::InvalidArgumentError("--request-id must be UTF-8");
  request.set_priority(options.priority.value_or(0));
  return submission;
}

absl::Status Submission::CheckMeshes() const {
  const auto& bodies = file_.spec().bodies();
  for (int i = 0; i < bodies.size(); ++i) {
    if (!bodies[i].has_mesh()) continue;
    const std::string fault = WhyUnreadable(folder_ / bodies[i].mesh().file());
    if (fault.empty()) continue;
    return CaseError(absl::StrCat("bodies[", i, "].mesh.file"),
                     fault + "; give the mesh's path from the case file's folder");
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::Job> Submission::Submit(const Client& client) const {
  v1::SubmitJobRequest request = request_;
  for (v1::Body& body : *request.mutable_case_()->mutable_bodies()) {
    if (!body.has_mesh()) continue;
    CUMULO_ASSIGN_OR_RETURN(*body.mutable_mesh()->mutable_digest(),
                            client.Upload(folder_ / body.mesh().file()));
  }
  absl::StatusOr<v1::Job> job = client.Submit(request);
  if (!job.ok()) return Locate(job.status());
  return job;
}

}  // namespace cumulo
