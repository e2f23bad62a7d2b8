#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/status.h"
#include "server/store/database.h"
#include "server/store/records.pb.h"

namespace cumulo {

using store::EventBatch;
using store::JobRecord;

// Jobs, newest first.
struct JobPage {
  std::vector<JobRecord> records;
  // The `before` of the next page, if there is one.
  std::optional<int64_t> next;
};

// The tables, inside a transaction. All the SQL is here, and none of the queue's rules.
class JobTables {
 public:
  explicit JobTables(Database& database) : database_(database) {}

  absl::Status Insert(const JobRecord& record, const v1::Case& spec);
  absl::Status Update(const JobRecord& record);

  // NotFound if there is no such job.
  absl::StatusOr<JobRecord> Get(const std::string& id);
  absl::StatusOr<v1::Case> GetCase(const std::string& id);
  absl::StatusOr<std::optional<JobRecord>> FindByRequest(const std::string& request_id);
  // The first `limit` jobs in a state: by priority, then oldest first.
  absl::StatusOr<std::vector<JobRecord>> InState(v1::Summary::State state,
                                                 int64_t limit = INT64_MAX);
  absl::StatusOr<int64_t> CountInState(v1::Summary::State state);
  // At most `limit` jobs, and fewer if they are large. The first page is before INT64_MAX.
  absl::StatusOr<JobPage> List(int64_t before, int limit);

  absl::Status AppendEvents(const std::string& id, const EventBatch& batch);
  // The events after a sequence number, or as many as suit one message.
  absl::StatusOr<EventBatch> ReadEvents(const std::string& id, int64_t after);

  absl::Status PutFile(const std::string& id, const v1::ResultFile& file);
  absl::Status RemoveFiles(const std::string& id);
  // By name.
  absl::StatusOr<std::vector<v1::ResultFile>> GetFiles(const std::string& id);

 private:
  Database& database_;
};

// The jobs and their logs. Safe to use from several threads.
class JobStore {
 public:
  static constexpr int64_t kFormatVersion = 1;

  // Creates the tables, or checks their format version.
  static absl::StatusOr<JobStore> Open(std::unique_ptr<Database> database);

  // Commits what `body` does if it succeeds, and else nothing.
  absl::Status Transact(absl::FunctionRef<absl::Status(JobTables&)> body);

  // As Transact, for a body that returns a value.
  template <class T>
  absl::StatusOr<T> Read(absl::FunctionRef<absl::StatusOr<T>(JobTables&)> body) {
    absl::StatusOr<T> result;
    CUMULO_RETURN_IF_ERROR(Transact([&](JobTables& tables) {
      result = body(tables);
      return result.status();
    }));
    return result;
  }

 private:
  explicit JobStore(std::unique_ptr<Database> database) : database_(std::move(database)) {}

  std::unique_ptr<Database> database_;
};

}  // namespace cumulo
