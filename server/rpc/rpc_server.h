#pragma once

#include <memory>
#include <vector>

#include "common/service/address.h"
#include "common/status.h"

namespace grpc {
class Server;
class Service;
}  // namespace grpc

namespace cumulo {

class BlobStore;
class JobQueue;

// Serves cumulo.v1, health and reflection from threads of its own.
class RpcServer {
 public:
  // Port 0 picks a free one. The queue and the store must outlive the server.
  static absl::StatusOr<std::unique_ptr<RpcServer>> Start(const Address& address, JobQueue& queue,
                                                          const BlobStore& blobs);
  // Ends the calls in progress.
  ~RpcServer();

  // With the real port.
  const Address& address() const { return address_; }

 private:
  RpcServer(Address address, JobQueue& queue, const BlobStore& blobs);

  Address address_;
  JobQueue& queue_;
  std::vector<std::unique_ptr<grpc::Service>> services_;
  std::unique_ptr<grpc::Server> server_;
};

}  // namespace cumulo
