#pragma once

#include <absl/functional/function_ref.h>

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "client/client.h"
#include "client/input_files.h"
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
  std::optional<double> wall_time;  // In s.
  v1::DeviceKind device = v1::DEVICE_KIND_UNSPECIFIED;
  // The job is for a private server, which has no other jobs and ends with it.
  bool is_private = false;
};

// Reads the KEY=VALUE of each --label.
absl::Status ReadLabels(const std::vector<std::string>& flags,
                        google::protobuf::Map<std::string, std::string>& labels);

// A case that has passed every check that needs no server.
class Submission {
 public:
  static absl::StatusOr<Submission> Prepare(const SubmitOptions& options);

  // The same case, as a job that only builds the grid.
  Submission AsCheck() const;

  const v1::Case& spec() const { return request_.case_(); }
  v1::SubmitJobRequest& request() { return request_; }

  // The case with the digest of each of its files.
  absl::StatusOr<v1::Case> Fingerprint() const;

  // Uploads the files that the case names, and queues the job: once, even if the connection drops.
  absl::StatusOr<v1::Job> Submit(const Client& client, Uploads& uploads) const;
  absl::StatusOr<v1::Job> Submit(const Client& client) const;

  // Puts the file and line before a CaseError.
  absl::Status Locate(const absl::Status& error) const { return file_.Locate(error); }

 private:
  using Digester = absl::FunctionRef<absl::StatusOr<std::string>(const std::filesystem::path&)>;

  explicit Submission(CaseFile file) : file_(std::move(file)) {}

  absl::Status FindFiles(const SubmitOptions& options);
  absl::StatusOr<v1::Case> WithDigests(Digester digest_of) const;

  CaseFile file_;
  // By the setting that names each.
  std::map<std::string, std::filesystem::path> files_;
  v1::SubmitJobRequest request_;
};

}  // namespace cumulo
