#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "common/limits.h"
#include "common/service/address.h"
#include "common/service/gate.h"
#include "common/status.h"
#include "server/rpc/rpc_metrics.h"

namespace grpc {
class Server;
class ServerBuilder;
class Service;
}  // namespace grpc

namespace cumulo {

class BlobStore;
class JobQueue;

struct RpcOptions {
  Address listen;  // Port 0 picks a free one.
  Gate gate;
  // A second address, a Unix socket, on which whoever can open it is a worker.
  std::optional<Address> worker_socket;
  int64_t largest_blob = kLargestBlob;
};

// Serves cumulo.v1, health and reflection from threads of its own.
class RpcServer {
 public:
  // The metrics, the queue and the store must outlive the server.
  static absl::StatusOr<std::unique_ptr<RpcServer>> Start(RpcOptions options, RpcMetrics& metrics,
                                                          JobQueue& queue, const BlobStore& blobs);
  // Ends the calls in progress.
  ~RpcServer();

  // With the real port.
  const Address& address() const { return options_.listen; }

 private:
  RpcServer(RpcOptions options, RpcMetrics& metrics, JobQueue& queue, const BlobStore& blobs);

  absl::Status Listen(grpc::ServerBuilder& builder);

  RpcOptions options_;
  RpcMetrics& metrics_;
  JobQueue& queue_;
  std::vector<std::unique_ptr<grpc::Service>> services_;
  std::unique_ptr<grpc::Server> server_;
};

}  // namespace cumulo
