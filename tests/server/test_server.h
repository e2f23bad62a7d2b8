#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <vector>

#include "common/service/channel.h"
#include "cumulo/v1/job_service.pb.h"
#include "server/server.h"
#include "tests/server/requests.h"
#include "tests/support/files.h"

namespace cumulo {

// A server in this process, with a client's calls to it.
class TestServer {
 public:
  // By default it listens on a Unix socket, which nothing else can take while it restarts.
  explicit TestServer(const std::string& listen = "",
                      std::chrono::milliseconds lease = std::chrono::seconds(30));

  void Start();
  void Stop() { server_.reset(); }

  // A change takes effect at the next start.
  ServerOptions& options() { return options_; }
  const ServerOptions& options() const { return options_; }
  const Server& server() const { return *server_; }
  const std::shared_ptr<grpc::Channel>& channel() const { return channel_; }

  // Returns the job's id.
  absl::StatusOr<std::string> Submit(const v1::SubmitJobRequest& request) const;
  absl::StatusOr<v1::Job> Get(const std::string& id) const;
  absl::Status Cancel(const std::string& id) const;
  absl::Status Pause(const std::string& id) const;
  absl::Status Resume(const std::string& id) const;
  absl::Status Delete(const std::string& id) const;
  // Watches a job to its end, or up to the first event that `until` accepts.
  absl::StatusOr<std::vector<v1::Event>> Watch(
      const std::string& id, absl::FunctionRef<bool(const v1::Event&)> until =
                                 [](const v1::Event&) { return false; }) const;

 private:
  TestFolder folder_;
  ServerOptions options_;
  std::unique_ptr<Server> server_;
  std::shared_ptr<grpc::Channel> channel_;
};

}  // namespace cumulo
