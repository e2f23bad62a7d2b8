#pragma once

#include <filesystem>
#include <memory>
#include <utility>

#include "common/status.h"
#include "server/store/database.h"
#include "server/store/job_tables.h"

namespace cumulo {

// The jobs and their logs. Safe to use from several threads.
class JobStore {
 public:
  // Creates the tables, or brings them to this version's format. Unless `durable`, a commit may not
  // survive a loss of power.
  static absl::StatusOr<JobStore> Open(const std::filesystem::path& file, bool durable);

  // Commits what `body` does if it succeeds, and else nothing.
  absl::Status Transact(absl::FunctionRef<absl::Status(JobTables&)> body) {
    return Run(*writer_, body);
  }

  // Shows `body` what is committed. It neither waits for writers nor delays them.
  template <class T>
  absl::StatusOr<T> Read(absl::FunctionRef<absl::StatusOr<T>(JobTables&)> body) {
    absl::StatusOr<T> result;
    CUMULO_RETURN_IF_ERROR(Run(*reader_, [&](JobTables& tables) {
      result = body(tables);
      return result.status();
    }));
    return result;
  }

 private:
  JobStore() = default;
  static absl::Status Run(Database& database, absl::FunctionRef<absl::Status(JobTables&)> body);

  std::unique_ptr<Database> writer_;
  std::unique_ptr<Database> reader_;
};

}  // namespace cumulo
