#include "client/submission.h"

#include "client/retry.h"
#include "client/terminal/text.h"
#include "common/plan/plan.h"
#include "common/service/digest.h"
#include "common/service/files.h"
#include "common/service/request_limits.h"

namespace cumulo {
namespace {

constexpr int kRequestIdDigits = 32;

}  // namespace

absl::Status ReadLabels(const std::vector<std::string>& flags,
                        google::protobuf::Map<std::string, std::string>& labels) {
  for (const std::string& label : flags) {
    const size_t equals = label.find('=');
    if (equals == 0 || equals == std::string::npos || !IsUtf8(label)) {
      return absl::InvalidArgumentError("--label " + label +
                                        ": write KEY=VALUE in UTF-8, such as project=wing");
    }
    const std::string key = label.substr(0, equals);
    if (!labels.insert({key, label.substr(equals + 1)}).second) {
      return absl::InvalidArgumentError("--label " + key + " is given twice");
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<Submission> Submission::Prepare(const SubmitOptions& options) {
  CUMULO_ASSIGN_OR_RETURN(CaseFile file, CaseFile::Read(options.case_path, options.overrides));
  Submission submission(std::move(file));
  v1::SubmitJobRequest& request = submission.request_;
  *request.mutable_case_() = submission.file_.spec();
  CUMULO_RETURN_IF_ERROR(submission.Locate(MakePlan(request.case_()).status()));
  CUMULO_RETURN_IF_ERROR(submission.Locate(submission.FindFiles(options)));
  CUMULO_RETURN_IF_ERROR(ReadLabels(options.labels, *request.mutable_labels()));
  request.set_request_id(options.request_id.value_or(RandomName(kRequestIdDigits)));
  if (!IsUtf8(request.request_id())) {
    return absl::InvalidArgumentError("--request-id must be UTF-8");
  }
  request.set_priority(options.priority.value_or(0));
  request.mutable_options()->set_device(options.device);
  request.mutable_options()->set_wall_time_limit(options.wall_time.value_or(0));
  request.mutable_options()->set_skip_final_checkpoint(options.is_private);
  CUMULO_RETURN_IF_ERROR(CheckRequestSize(request));
  return submission;
}

absl::Status Submission::FindFiles(const SubmitOptions& options) {
  const std::filesystem::path folder = std::filesystem::path(options.case_path).parent_path();
  const auto find = [&](const NamedFile& file) -> absl::Status {
    CUMULO_ASSIGN_OR_RETURN(const auto path, FindInput(file, folder));
    if (std::error_code unreadable; path) {
      files_[file.setting] = *path;
      const auto size = static_cast<int64_t>(std::filesystem::file_size(*path, unreadable));
      return CheckInputSize(file.setting + "." + file.key, size);
    }
    if (!options.is_private) return absl::OkStatus();
    return CaseError(file.setting, "there is no folder " + (folder / file.path).string() +
                                       "; to start from a job, name its server with --server");
  };
  absl::Status status;
  ForEachFile(*request_.mutable_case_(),
              [&](const NamedFile& file, const std::string&) { status.Update(find(file)); });
  return status;
}

Submission Submission::AsCheck() const {
  Submission check = *this;
  check.request_.mutable_options()->set_check_only(true);
  check.request_.mutable_labels()->clear();
  check.request_.set_request_id(RandomName(kRequestIdDigits));
  return check;
}

absl::StatusOr<v1::Case> Submission::WithDigests(Digester digest_of) const {
  v1::Case filled = spec();
  absl::Status status;
  ForEachFile(filled, [&](const NamedFile& file, std::string& digest) {
    if (!status.ok() || !files_.contains(file.setting)) return;
    const absl::StatusOr<std::string> found = digest_of(files_.at(file.setting));
    status = found.status();
    digest = found.value_or("");
  });
  CUMULO_RETURN_IF_ERROR(status);
  return filled;
}

absl::StatusOr<v1::Case> Submission::Fingerprint() const {
  return WithDigests([](const std::filesystem::path& file) { return DigestOfFile(file); });
}

absl::StatusOr<v1::Job> Submission::Submit(const Client& client, Uploads& uploads) const {
  v1::Job job;
  const auto upload = [&](const std::filesystem::path& file) { return uploads.Send(client, file); };
  const auto submit = [&]() -> absl::Status {
    v1::SubmitJobRequest request = request_;
    CUMULO_ASSIGN_OR_RETURN(*request.mutable_case_(), WithDigests(upload));
    CUMULO_ASSIGN_OR_RETURN(job, client.Submit(request));
    return absl::OkStatus();
  };
  CUMULO_RETURN_IF_ERROR(Locate(Retry(client, submit, Say)));
  return job;
}

absl::StatusOr<v1::Job> Submission::Submit(const Client& client) const {
  Uploads uploads;
  return Submit(client, uploads);
}

}  // namespace cumulo
