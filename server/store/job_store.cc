#include "server/store/job_store.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>

#include <utility>

namespace cumulo {
namespace {

using Bytes = Database::Bytes;
using Row = Database::Row;

// Keeps a page well under the 4 MiB that gRPC clients take by default.
constexpr size_t kPageBytes = 1 << 20;

// The other columns of `jobs` repeat what is in `record`, for the indexes.
constexpr const char* kSchema[] = {
    R"(CREATE TABLE jobs (
         number INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, request_id TEXT UNIQUE,
         state INTEGER NOT NULL, priority INTEGER NOT NULL, record BLOB NOT NULL))",
    "CREATE INDEX jobs_by_state ON jobs (state, priority DESC, number)",
    "CREATE TABLE cases (job TEXT PRIMARY KEY, spec BLOB NOT NULL)",
    R"(CREATE TABLE events (
         job TEXT NOT NULL, last_sequence BIGINT NOT NULL, batch BLOB NOT NULL,
         PRIMARY KEY (job, last_sequence)))",
    R"(CREATE TABLE files (
         job TEXT NOT NULL, name TEXT NOT NULL, digest TEXT NOT NULL, size BIGINT NOT NULL,
         PRIMARY KEY (job, name)))",
};

absl::Status CreateOrCheckSchema(Database& database) {
  CUMULO_RETURN_IF_ERROR(
      database.Execute("CREATE TABLE IF NOT EXISTS format (version INTEGER NOT NULL)"));
  std::optional<int64_t> version;
  CUMULO_RETURN_IF_ERROR(database.Query("SELECT version FROM format", {}, [&](const Row& row) {
    version = row.Integer(0);
    return false;
  }));
  if (version == JobStore::kFormatVersion) return absl::OkStatus();
  if (version) {
    return absl::FailedPreconditionError(absl::StrCat(
        "the job database has format ", *version, ", and this Cumulo reads format ",
        JobStore::kFormatVersion, "; use the Cumulo that wrote it, or another --data folder"));
  }
  for (const char* statement : kSchema) CUMULO_RETURN_IF_ERROR(database.Execute(statement));
  return database.Execute("INSERT INTO format VALUES ($1)", {JobStore::kFormatVersion});
}

// The message in the first column of each row, for as long as `take` agrees to the row.
template <class Message>
absl::StatusOr<std::vector<Message>> Select(
    Database& database, const std::string& sql, Database::Parameters parameters,
    absl::FunctionRef<bool(const Row&)> take = [](const Row&) { return true; }) {
  std::vector<Message> messages;
  bool intact = true;
  CUMULO_RETURN_IF_ERROR(database.Query(sql, parameters, [&](const Row& row) {
    if (!take(row)) return false;
    const std::string_view bytes = row.View(0);
    intact = messages.emplace_back().ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
    return intact;
  }));
  if (!intact) return absl::DataLossError("the job database holds a damaged record");
  return messages;
}

template <class Message>
absl::StatusOr<Message> SelectOfJob(Database& database, const std::string& sql,
                                    const std::string& id) {
  CUMULO_ASSIGN_OR_RETURN(std::vector<Message> found, Select<Message>(database, sql, {id}));
  if (found.empty()) {
    return absl::NotFoundError(absl::StrCat("there is no job '", absl::CHexEscape(id), "'"));
  }
  return std::move(found.front());
}

}  // namespace

absl::Status JobTables::Insert(const JobRecord& record, const v1::Case& spec) {
  const v1::Summary& summary = record.job().summary();
  CUMULO_RETURN_IF_ERROR(
      database_.Execute("INSERT INTO jobs (id, request_id, state, priority, record) "
                        "VALUES ($1, NULLIF($2, ''), $3, $4, $5)",
                        {summary.id(), record.request_id(), int64_t{summary.state()},
                         int64_t{record.job().priority()}, Bytes{record.SerializeAsString()}}));
  return database_.Execute("INSERT INTO cases VALUES ($1, $2)",
                           {summary.id(), Bytes{spec.SerializeAsString()}});
}

absl::Status JobTables::Update(const JobRecord& record) {
  const v1::Summary& summary = record.job().summary();
  return database_.Execute(
      "UPDATE jobs SET state = $2, record = $3 WHERE id = $1",
      {summary.id(), int64_t{summary.state()}, Bytes{record.SerializeAsString()}});
}

absl::StatusOr<JobRecord> JobTables::Get(const std::string& id) {
  return SelectOfJob<JobRecord>(database_, "SELECT record FROM jobs WHERE id = $1", id);
}

absl::StatusOr<v1::Case> JobTables::GetCase(const std::string& id) {
  return SelectOfJob<v1::Case>(database_, "SELECT spec FROM cases WHERE job = $1", id);
}

absl::StatusOr<std::optional<JobRecord>> JobTables::FindByRequest(const std::string& request_id) {
  CUMULO_ASSIGN_OR_RETURN(
      std::vector<JobRecord> found,
      Select<JobRecord>(database_, "SELECT record FROM jobs WHERE request_id = $1", {request_id}));
  if (found.empty()) return std::nullopt;
  return std::move(found.front());
}

absl::StatusOr<std::vector<JobRecord>> JobTables::InState(v1::Summary::State state, int64_t limit) {
  return Select<JobRecord>(
      database_, "SELECT record FROM jobs WHERE state = $1 ORDER BY priority DESC, number LIMIT $2",
      {int64_t{state}, limit});
}

absl::StatusOr<int64_t> JobTables::CountInState(v1::Summary::State state) {
  int64_t count = 0;
  CUMULO_RETURN_IF_ERROR(database_.Query("SELECT COUNT(*) FROM jobs WHERE state = $1",
                                         {int64_t{state}}, [&](const Row& row) {
                                           count = row.Integer(0);
                                           return false;
                                         }));
  return count;
}

absl::StatusOr<JobPage> JobTables::List(int64_t before, int limit) {
  JobPage page;
  int rows = 0;
  size_t bytes = 0;
  const auto fits = [&](const Row& row) {
    if (rows++ == limit || bytes > kPageBytes) page.next = row.Integer(1) + 1;
    bytes += row.View(0).size();
    return !page.next;
  };
  CUMULO_ASSIGN_OR_RETURN(
      page.records,
      Select<JobRecord>(
          database_,
          "SELECT record, number FROM jobs WHERE number < $1 ORDER BY number DESC LIMIT $2",
          {before, int64_t{limit} + 1}, fits));
  return page;
}

absl::Status JobTables::AppendEvents(const std::string& id, const EventBatch& batch) {
  if (batch.events().empty()) return absl::OkStatus();
  return database_.Execute(
      "INSERT INTO events VALUES ($1, $2, $3)",
      {id, batch.events().rbegin()->sequence(), Bytes{batch.SerializeAsString()}});
}

absl::StatusOr<EventBatch> JobTables::ReadEvents(const std::string& id, int64_t after) {
  size_t bytes = 0;
  const auto fits = [&](const Row& row) {
    return std::exchange(bytes, bytes + row.View(0).size()) < kPageBytes;
  };
  CUMULO_ASSIGN_OR_RETURN(
      std::vector<EventBatch> batches,
      Select<EventBatch>(
          database_,
          "SELECT batch FROM events WHERE job = $1 AND last_sequence > $2 ORDER BY last_sequence",
          {id, after}, fits));
  EventBatch joined;
  for (EventBatch& batch : batches) {
    for (v1::Event& event : *batch.mutable_events()) {
      if (event.sequence() > after) *joined.add_events() = std::move(event);
    }
  }
  return joined;
}

absl::Status JobTables::PutFile(const std::string& id, const v1::ResultFile& file) {
  return database_.Execute(
      "INSERT INTO files VALUES ($1, $2, $3, $4) "
      "ON CONFLICT (job, name) DO UPDATE SET digest = $3, size = $4",
      {id, file.name(), file.digest(), file.size()});
}

absl::Status JobTables::RemoveFiles(const std::string& id) {
  return database_.Execute("DELETE FROM files WHERE job = $1", {id});
}

absl::StatusOr<std::vector<v1::ResultFile>> JobTables::GetFiles(const std::string& id) {
  std::vector<v1::ResultFile> files;
  CUMULO_RETURN_IF_ERROR(
      database_.Query("SELECT name, digest, size FROM files WHERE job = $1 ORDER BY name", {id},
                      [&](const Row& row) {
                        v1::ResultFile& file = files.emplace_back();
                        file.set_name(std::string(row.View(0)));
                        file.set_digest(std::string(row.View(1)));
                        file.set_size(row.Integer(2));
                        return true;
                      }));
  return files;
}

absl::StatusOr<JobStore> JobStore::Open(std::unique_ptr<Database> database) {
  CUMULO_RETURN_IF_ERROR(database->Transact([&] { return CreateOrCheckSchema(*database); }));
  return JobStore(std::move(database));
}

absl::Status JobStore::Transact(absl::FunctionRef<absl::Status(JobTables&)> body) {
  JobTables tables(*database_);
  return database_->Transact([&] { return body(tables); });
}

}  // namespace cumulo
