#pragma once

#include <absl/functional/function_ref.h>

#include <filesystem>
#include <string>
#include <vector>

#include "client/client.h"
#include "client/submission.h"
#include "client/sweep/sweep_results.h"
#include "common/status.h"

namespace cumulo {

// A job for each combination of some settings.
class Sweep {
 public:
  // Checks every case. `flags` are those of --vary.
  static absl::StatusOr<Sweep> Prepare(const SubmitOptions& options,
                                       const std::vector<std::string>& flags);

  // The same request id again gives the same jobs.
  const std::string& request_id() const { return request_id_; }
  const SweepResults& results() const { return results_; }

  // Runs the jobs, and saves each in the folder as it ends, with the table and the plot so far.
  // It calls `tend` whenever it waits. A job that fails is no error here.
  absl::Status Run(const Client& client, const std::filesystem::path& folder,
                   absl::FunctionRef<absl::Status()> tend);

 private:
  struct Server;

  absl::Status AddJob(SubmitOptions options, const Combination& values);
  absl::Status ShareReference(Server& server);
  absl::Status Submit(Server& server);
  // Looks at each job that has not been saved, and saves those that have ended.
  absl::Status Collect(Server& server, const std::filesystem::path& folder);
  absl::Status SaveOverview(const std::filesystem::path& folder) const;
  std::string Describe(size_t job) const;

  std::string request_id_;
  std::vector<Submission> submissions_;
  std::vector<std::string> names_;
  std::vector<size_t> unsaved_;
  SweepResults results_;
};

}  // namespace cumulo
