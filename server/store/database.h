#pragma once

#include <absl/functional/function_ref.h>

#include <condition_variable>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "common/status.h"

struct sqlite3;
struct sqlite3_stmt;

namespace cumulo {

// A connection to SQLite. Nothing else knows which database holds the jobs.
class Database {
 public:
  struct Bytes {
    std::string_view data;
  };
  using Parameter = std::variant<int64_t, std::string_view, Bytes>;
  using Parameters = std::vector<Parameter>;

  class Row {
   public:
    explicit Row(sqlite3_stmt* statement) : statement_(statement) {}
    int64_t Integer(int column) const;
    // Text or bytes, valid until the next row.
    std::string_view View(int column) const;

   private:
    sqlite3_stmt* statement_;
  };

  // Creates the file if need be. Unless `durable`, a commit may not survive a loss of power.
  static absl::StatusOr<std::unique_ptr<Database>> Open(const std::filesystem::path& file,
                                                        bool durable);
  ~Database();

  // Commits what `body` does if it succeeds, and else nothing. Transactions take turns, and those
  // that wait together share one commit, so `body` may run on another caller's thread.
  absl::Status Transact(absl::FunctionRef<absl::Status()> body);

  // These are for use inside a transaction. Parameters are written $1, $2 and so on.
  absl::Status Execute(const std::string& sql, const Parameters& parameters = {});
  // Passes rows to `visit` while it returns true.
  absl::Status Query(const std::string& sql, const Parameters& parameters,
                     absl::FunctionRef<bool(const Row&)> visit);
  // The first column of the first row; 0 if there is none.
  absl::StatusOr<int64_t> Integer(const std::string& sql, const Parameters& parameters = {});

 private:
  struct Turn {
    absl::FunctionRef<absl::Status()> body;
    absl::Status status = absl::OkStatus();
    bool done = false;
  };

  Database() = default;
  absl::Status Commit(const std::vector<Turn*>& group) noexcept;
  absl::Status LastError() const;

  std::mutex mutex_;
  std::condition_variable committed_;
  std::vector<Turn*> waiting_;
  // Whether a thread has the connection.
  bool busy_ = false;

  sqlite3* connection_ = nullptr;
  std::map<std::string, sqlite3_stmt*> statements_;
};

}  // namespace cumulo
