#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "client/client.h"
#include "common/case/case_file.h"
#include "common/status.h"
#include "cumulo/v1/job_service.pb.h"

namespace cumulo {

// What a user says about a job to be.
struct SubmitOptions {
  std::string case_path;
  std::vector<std::string> overrides;  // PATH=VALUE
  std::vector<std::string> labels;     // KEY=VALUE
  std::optional<std::string> request_id;
  std::optional<int> priority;
};

// A case that has passed every check that needs no server.
class Submission {
 public:
  static absl::StatusOr<Submission> Prepare(const SubmitOptions& options);

  // Uploads the files that the case names, and queues the job.
  absl::StatusOr<v1::Job> Submit(const Client& client) const;

  // Puts the file and line before a CaseError.
  absl::Status Locate(const absl::Status& error) const { return file_.Locate(error); }

 private:
  Submission(CaseFile file, std::filesystem::path folder)
      : file_(std::move(file)), folder_(std::move(folder)) {}

  absl::Status CheckFiles();

  CaseFile file_;
  std::filesystem::path folder_;
  v1::SubmitJobRequest request_;
};

}  // namespace cumulo
