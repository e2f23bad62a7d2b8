#include "common/service/http_server.h"

#include <absl/strings/str_cat.h>
#include <httplib.h>
#include <prometheus/collectable.h>
#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>

#include <chrono>
#include <utility>

namespace cumulo {

HttpServer::HttpServer(Address address)
    : address_(std::move(address)), server_(std::make_unique<httplib::Server>()) {
  // httplib's default is SO_REUSEPORT, with which two programs share a port in silence.
  server_->set_socket_options([](int socket) {
    const int on = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on));
  });
  server_->set_default_headers({{"X-Content-Type-Options", "nosniff"}});
  server_->set_payload_max_length(0);
}

absl::StatusOr<std::unique_ptr<HttpServer>> HttpServer::Start(
    const Address& address, const prometheus::Collectable& metrics) {
  std::unique_ptr<HttpServer> http(new HttpServer(address));
  httplib::Server& server = *http->server_;
  server.Get("/metrics", [&metrics](const httplib::Request&, httplib::Response& response) {
    response.set_content(prometheus::TextSerializer().Serialize(metrics.Collect()),
                         "text/plain; version=0.0.4; charset=utf-8");
  });
  if (address.port == 0) http->address_.port = server.bind_to_any_port(address.host);
  if (address.port == 0 ? http->address_.port < 0
                        : !server.bind_to_port(address.host, address.port)) {
    return absl::UnavailableError(absl::StrCat(
        "cannot serve HTTP on ", address.ToString(),
        ": the port is taken or the host is not this machine; choose another with --http"));
  }
  http->listening_ = std::async(std::launch::async, [&server] { server.listen_after_bind(); });
  return http;
}

HttpServer::~HttpServer() {
  if (!listening_.valid()) return;
  // A stop that comes before the thread listens is lost.
  while (!server_->is_running() &&
         listening_.wait_for(std::chrono::milliseconds(1)) == std::future_status::timeout) {
  }
  server_->stop();
  listening_.wait();
}

}  // namespace cumulo
