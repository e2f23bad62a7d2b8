#include "server/store/job_store.h"

#include "server/store/schema.h"

namespace cumulo {

absl::StatusOr<JobStore> JobStore::Open(const std::filesystem::path& file, bool durable) {
  JobStore store;
  CUMULO_ASSIGN_OR_RETURN(store.writer_, Database::Open(file, durable));
  CUMULO_RETURN_IF_ERROR(Migrate(*store.writer_, JobMigrations()));
  CUMULO_ASSIGN_OR_RETURN(store.reader_, Database::Open(file, durable));
  CUMULO_RETURN_IF_ERROR(store.reader_->Execute("PRAGMA query_only = ON"));
  return store;
}

absl::Status JobStore::Run(Database& database, absl::FunctionRef<absl::Status(JobTables&)> body) {
  JobTables tables(database);
  return database.Transact([&] { return body(tables); });
}

}  // namespace cumulo
