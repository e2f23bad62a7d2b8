#include "server/store/database.h"

#include <absl/cleanup/cleanup.h>
#include <absl/strings/str_cat.h>
#include <sqlite3.h>

#include <utility>

namespace cumulo {
namespace {

// How long to wait for another program that has the file open, such as a backup.
constexpr int kBusyMilliseconds = 5000;

int Bind(sqlite3_stmt* statement, int index, const Database::Parameter& parameter) {
  if (const auto* integer = std::get_if<int64_t>(&parameter)) {
    return sqlite3_bind_int64(statement, index, *integer);
  }
  if (const auto* text = std::get_if<std::string_view>(&parameter)) {
    return sqlite3_bind_text64(statement, index, text->data(), text->size(), SQLITE_STATIC,
                               SQLITE_UTF8);
  }
  const std::string_view bytes = std::get<Database::Bytes>(parameter).data;
  return sqlite3_bind_blob64(statement, index, bytes.data(), bytes.size(), SQLITE_STATIC);
}

}  // namespace

int64_t Database::Row::Integer(int column) const {
  return sqlite3_column_int64(statement_, column);
}

std::string_view Database::Row::View(int column) const {
  const auto* data = static_cast<const char*>(sqlite3_column_blob(statement_, column));
  return {data, static_cast<size_t>(sqlite3_column_bytes(statement_, column))};
}

absl::StatusOr<std::unique_ptr<Database>> Database::Open(const std::filesystem::path& file,
                                                         bool durable) {
  std::unique_ptr<Database> database(new Database);
  if (sqlite3_open_v2(file.c_str(), &database->connection_,
                      SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX,
                      nullptr) != SQLITE_OK) {
    return database->LastError();
  }
  sqlite3_busy_timeout(database->connection_, kBusyMilliseconds);
  CUMULO_RETURN_IF_ERROR(
      database->Execute(durable ? "PRAGMA synchronous = FULL" : "PRAGMA synchronous = OFF"));
  CUMULO_RETURN_IF_ERROR(database->Execute("PRAGMA journal_mode = WAL"));
  CUMULO_RETURN_IF_ERROR(database->Execute("PRAGMA temp_store = MEMORY"));
  return database;
}

Database::~Database() {
  for (const auto& [sql, statement] : statements_) sqlite3_finalize(statement);
  sqlite3_close(connection_);
}

absl::Status Database::Transact(absl::FunctionRef<absl::Status()> body) {
  Turn turn{body};
  std::unique_lock lock(mutex_);
  waiting_.push_back(&turn);
  committed_.wait(lock, [&] { return turn.done || !busy_; });
  if (turn.done) return turn.status;

  busy_ = true;
  const std::vector<Turn*> group = std::exchange(waiting_, {});
  lock.unlock();
  const absl::Status status = Commit(group);
  lock.lock();
  for (Turn* member : group) {
    if (!status.ok()) member->status = status;
    member->done = true;
  }
  busy_ = false;
  committed_.notify_all();
  return turn.status;
}

absl::Status Database::Commit(const std::vector<Turn*>& group) noexcept {
  const auto is_open = [this] { return sqlite3_get_autocommit(connection_) == 0; };
  CUMULO_RETURN_IF_ERROR(Execute("BEGIN"));
  const absl::Cleanup roll_back = [&] {
    if (is_open()) Execute("ROLLBACK").IgnoreError();
  };
  for (Turn* turn : group) {
    CUMULO_RETURN_IF_ERROR(Execute("SAVEPOINT turn"));
    turn->status = turn->body();
    // SQLite may undo the whole transaction when the disk is full.
    if (!is_open()) return turn->status;
    if (!turn->status.ok()) CUMULO_RETURN_IF_ERROR(Execute("ROLLBACK TO turn"));
    CUMULO_RETURN_IF_ERROR(Execute("RELEASE turn"));
  }
  return Execute("COMMIT");
}

absl::Status Database::Execute(const std::string& sql, const Parameters& parameters) {
  return Query(sql, parameters, [](const Row&) { return true; });
}

absl::Status Database::Query(const std::string& sql, const Parameters& parameters,
                             absl::FunctionRef<bool(const Row&)> visit) {
  sqlite3_stmt*& statement = statements_[sql];
  if (statement == nullptr &&
      sqlite3_prepare_v2(connection_, sql.c_str(), -1, &statement, nullptr) != SQLITE_OK) {
    return LastError();
  }
  const absl::Cleanup reset = [statement] { sqlite3_reset(statement); };
  int number = 0;
  for (const Parameter& parameter : parameters) {
    const int index = sqlite3_bind_parameter_index(statement, absl::StrCat("$", ++number).c_str());
    if (Bind(statement, index, parameter) != SQLITE_OK) return LastError();
  }
  int result = SQLITE_ROW;
  while ((result = sqlite3_step(statement)) == SQLITE_ROW) {
    if (!visit(Row(statement))) return absl::OkStatus();
  }
  return result == SQLITE_DONE ? absl::OkStatus() : LastError();
}

absl::StatusOr<int64_t> Database::Integer(const std::string& sql, const Parameters& parameters) {
  int64_t value = 0;
  CUMULO_RETURN_IF_ERROR(Query(sql, parameters, [&](const Row& row) {
    value = row.Integer(0);
    return false;
  }));
  return value;
}

absl::Status Database::LastError() const {
  const std::string message = absl::StrCat("the job database: ", sqlite3_errmsg(connection_));
  switch (sqlite3_errcode(connection_)) {
    case SQLITE_BUSY:
      return absl::UnavailableError(message);
    case SQLITE_FULL:
      return absl::ResourceExhaustedError(message);
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
      return absl::DataLossError(message);
    default:
      return absl::InternalError(message);
  }
}

}  // namespace cumulo
