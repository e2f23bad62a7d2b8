#pragma once

#include <future>
#include <memory>
#include <vector>

#include "common/service/address.h"
#include "common/service/gate.h"
#include "common/status.h"

namespace httplib {
class Server;
}
namespace prometheus {
class Collectable;
}

namespace cumulo {

// Serves /metrics from threads of its own. Every path is for those whom the gate takes for clients.
class HttpServer {
 public:
  using Metrics = std::vector<const prometheus::Collectable*>;

  // Port 0 picks a free one. The metrics must outlive the server.
  static absl::StatusOr<std::unique_ptr<HttpServer>> Start(const Address& address, Metrics metrics,
                                                           const Gate& gate = {});
  ~HttpServer();

  // With the real port.
  const Address& address() const { return address_; }

 private:
  HttpServer(Address address, const Gate& gate);

  Address address_;
  std::unique_ptr<httplib::Server> server_;
  std::future<void> listening_;
};

}  // namespace cumulo
