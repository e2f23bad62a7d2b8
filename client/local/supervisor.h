#pragma once

#include <stop_token>
#include <string>
#include <vector>

#include "client/local/programs.h"
#include "common/status.h"

namespace cumulo {

// A server and its workers, which all end with this object.
class Supervisor {
 public:
  // Returns once all are ready. It fills in each worker's `server`.
  static absl::StatusOr<Supervisor> Start(const ServerSettings& server,
                                          std::vector<WorkerSettings> workers,
                                          const std::stop_token& stop);

  // A line for each address and each worker.
  std::string Describe() const;

  // Replaces each worker that ends, until the stop request. It fails if the server ends.
  absl::Status Run(const std::stop_token& stop);

 private:
  void ReplaceIfEnded(size_t index, const std::stop_token& stop);

  LocalServer server_;
  std::vector<WorkerSettings> settings_;
  std::vector<LocalWorker> workers_;
};

}  // namespace cumulo
