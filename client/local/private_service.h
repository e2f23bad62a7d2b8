#pragma once

#include <memory>
#include <optional>
#include <stop_token>
#include <string>

#include "client/local/programs.h"
#include "common/service/files.h"
#include "common/status.h"

namespace cumulo {

// A server and a worker for one run, which no other user can reach. They and their files go with
// this object.
class PrivateService {
 public:
  // `on_exit` gets a stop request if either program ends.
  static absl::StatusOr<PrivateService> Start(const Hardware& hardware,
                                              const std::stop_source& on_exit);

  const std::string& address() const { return server_.address; }
  // Why that program ended, if it has.
  absl::Status ServerFailure() const;
  absl::Status WorkerFailure() const;

 private:
  explicit PrivateService(ScratchFolder folder) : folder_(std::move(folder)) {}

  absl::StatusOr<std::string> ChooseSocket();

  ScratchFolder folder_;
  std::optional<ScratchFolder> socket_folder_;
  LocalServer server_;
  LocalWorker worker_;
};

}  // namespace cumulo
