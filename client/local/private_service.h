#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "client/client.h"
#include "client/local/programs.h"
#include "common/service/files.h"
#include "common/status.h"

namespace cumulo {

// A server and workers for one command, which no other user can reach. They and their temporary
// files go with this object. Use it on the main thread.
class PrivateService {
 public:
  // Starts the server, which keeps its jobs in `data` or, by default, among the temporary files.
  static absl::StatusOr<std::unique_ptr<PrivateService>> Start(
      const std::stop_token& stop, const std::filesystem::path& data = {},
      const std::vector<std::string>& arguments = {});
  // Takes the jobs in `data` back from workers that were killed with their server.
  static absl::Status Recover(const std::stop_token& stop, const std::filesystem::path& data);

  // Its calls end at the stop request, and with the server.
  const Client& client() const { return *client_; }
  // Why the server ended, if it has.
  absl::Status ServerFailure() const;

  absl::Status AddWorker(const Hardware& hardware);
  absl::Status ReplaceEndedWorkers();

  // Shows a job's progress until it has ended. If a worker ends first, the job has failed.
  absl::StatusOr<v1::Job> Follow(const std::string& id);
  // Has a job's worker store a checkpoint and stop. It works after the stop request too.
  absl::StatusOr<v1::Job> Pause(const std::string& id) const;

 private:
  using Link = std::stop_callback<std::function<void()>>;

  PrivateService(ScratchFolder folder, const std::stop_token& stop);

  absl::Status StartServerOn(const std::filesystem::path& data, std::vector<std::string> arguments);
  absl::StatusOr<std::string> ChooseSocket();
  absl::StatusOr<LocalWorker> Launch(const Hardware& hardware);

  ScratchFolder folder_;
  std::optional<ScratchFolder> socket_folder_;
  // The last two also follow the stop request.
  std::stop_source server_ended_, any_ended_, calls_ended_, following_ended_;
  Link on_stop_, on_server_end_, on_any_end_;
  LocalServer server_;
  std::optional<Client> client_;
  std::vector<Hardware> hardware_;
  std::vector<LocalWorker> workers_;
  int launches_ = 0;
};

}  // namespace cumulo
