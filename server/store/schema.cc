#include "server/store/schema.h"

#include <absl/strings/str_cat.h>

namespace cumulo {
namespace {

// Outside `record`, `spec` and `batch`, a job's columns repeat what is in its record, for lookups.
std::vector<std::string> FirstFormat() {
  return {
      R"(CREATE TABLE jobs (
           number INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, request_id TEXT,
           holder TEXT, ended BIGINT, record BLOB NOT NULL))",
      "CREATE UNIQUE INDEX jobs_by_request ON jobs (request_id) WHERE request_id IS NOT NULL",
      "CREATE INDEX jobs_by_holder ON jobs (holder) WHERE holder IS NOT NULL",
      "CREATE INDEX jobs_by_end ON jobs (ended) WHERE ended IS NOT NULL",
      "CREATE TABLE cases (job INTEGER PRIMARY KEY, spec BLOB NOT NULL)",
      // A job's state, name and labels: all that a list can be filtered by.
      R"(CREATE TABLE tags (tag TEXT NOT NULL, job BIGINT NOT NULL, PRIMARY KEY (tag, job))
         WITHOUT ROWID)",
      "CREATE TABLE tag_counts (tag TEXT PRIMARY KEY, jobs BIGINT NOT NULL) WITHOUT ROWID",
      R"(CREATE TABLE waiting (
           job INTEGER PRIMARY KEY, priority BIGINT NOT NULL, work BIGINT NOT NULL,
           device INTEGER NOT NULL, bytes BIGINT NOT NULL))",
      "CREATE INDEX waiting_by_priority ON waiting (priority DESC, job, device, bytes)",
      "CREATE INDEX waiting_by_work ON waiting (priority DESC, work, job, device, bytes)",
      "CREATE INDEX waiting_by_need ON waiting (device, bytes)",
      R"(CREATE TABLE events (
           job BIGINT NOT NULL, last_sequence BIGINT NOT NULL, batch BLOB NOT NULL,
           PRIMARY KEY (job, last_sequence)))",
      R"(CREATE TABLE files (
           job BIGINT NOT NULL, name TEXT NOT NULL, digest TEXT NOT NULL, size BIGINT NOT NULL,
           epoch BIGINT NOT NULL, PRIMARY KEY (job, name)) WITHOUT ROWID)",
      "CREATE INDEX files_by_digest ON files (digest)",
      // The other blobs of a job: its inputs and its checkpoints.
      R"(CREATE TABLE uses (
           job BIGINT NOT NULL, role INTEGER NOT NULL, digest TEXT NOT NULL,
           PRIMARY KEY (job, role, digest)) WITHOUT ROWID)",
      "CREATE INDEX uses_by_digest ON uses (digest)",
      // The sizes of the workers that have been here.
      R"(CREATE TABLE devices (
           kind INTEGER NOT NULL, bytes BIGINT NOT NULL, seen BIGINT NOT NULL,
           PRIMARY KEY (kind, bytes)) WITHOUT ROWID)",
  };
}

}  // namespace

// A format that has been released never changes: append a step instead.
const Migrations& JobMigrations() {
  static const auto* const migrations = new Migrations{FirstFormat()};
  return *migrations;
}

absl::Status Migrate(Database& database, const Migrations& migrations) {
  return database.Transact([&]() -> absl::Status {
    CUMULO_RETURN_IF_ERROR(
        database.Execute("CREATE TABLE IF NOT EXISTS format (version INTEGER NOT NULL)"));
    CUMULO_ASSIGN_OR_RETURN(int64_t version, database.Integer("SELECT MAX(version) FROM format"));
    if (version > std::ssize(migrations) || version < 0) {
      return absl::FailedPreconditionError(absl::StrCat(
          "the job database has format ", version, ", and this Cumulo reads up to format ",
          migrations.size(), "; use the Cumulo that wrote it, or another --data folder"));
    }
    for (; version < std::ssize(migrations); ++version) {
      for (const std::string& sql : migrations[version])
        CUMULO_RETURN_IF_ERROR(database.Execute(sql));
      CUMULO_RETURN_IF_ERROR(database.Execute("INSERT INTO format VALUES ($1)", {version + 1}));
    }
    return absl::OkStatus();
  });
}

}  // namespace cumulo
