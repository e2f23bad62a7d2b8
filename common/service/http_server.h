#pragma once

#include <future>
#include <memory>

#include "common/service/address.h"
#include "common/status.h"

namespace httplib {
class Server;
}
namespace prometheus {
class Collectable;
}

namespace cumulo {

// Serves /metrics from threads of its own.
class HttpServer {
 public:
  // Port 0 picks a free one. `metrics` must outlive the server.
  static absl::StatusOr<std::unique_ptr<HttpServer>> Start(const Address& address,
                                                           const prometheus::Collectable& metrics);
  ~HttpServer();

  // With the real port.
  const Address& address() const { return address_; }

 private:
  explicit HttpServer(Address address);

  Address address_;
  std::unique_ptr<httplib::Server> server_;
  std::future<void> listening_;
};

}  // namespace cumulo
