#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "common/service/address.h"
#include "common/service/http_server.h"
#include "common/status.h"
#include "server/housekeeper.h"
#include "server/job_metrics.h"
#include "server/queue/job_queue.h"
#include "server/rpc/rpc_server.h"
#include "server/store/data_folder.h"

namespace cumulo {

struct ServerOptions : RpcOptions {
  std::filesystem::path data;
  std::optional<Address> http;
  // Whether each write waits for the disk.
  bool durable = true;
  // Uploads leave this much of the disk to the job database.
  int64_t reserve_bytes = 64 << 20;
  QueueOptions queue;
  Retention retention;
};

// All of cumulo-server but its command line.
class Server {
 public:
  static absl::StatusOr<std::unique_ptr<Server>> Start(const ServerOptions& options);

  const Address& address() const { return rpc_->address(); }
  const JobMetrics& metrics() const { return metrics_; }
  // Null if HTTP is off.
  const HttpServer* http() const { return http_.get(); }

  // Ends the gRPC calls in progress, and takes no more.
  void StopRpc() { rpc_.reset(); }

 private:
  Server(DataFolder data, const ServerOptions& options);

  // Ties the queue to the disk, the log and the metrics.
  QueueOptions Connected(QueueOptions options);

  DataFolder data_;
  JobQueue queue_;
  JobMetrics metrics_;
  RpcMetrics rpc_metrics_;
  Housekeeper housekeeper_;
  std::unique_ptr<HttpServer> http_;
  std::unique_ptr<RpcServer> rpc_;
};

}  // namespace cumulo
