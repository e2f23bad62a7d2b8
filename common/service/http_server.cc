#include "common/service/http_server.h"

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <httplib.h>
#include <prometheus/collectable.h>
#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>

#include <chrono>
#include <utility>

namespace cumulo {
namespace {

std::unique_ptr<httplib::Server> NewServer(const Gate& gate) {
  if (!gate.identity()) return std::make_unique<httplib::Server>();
  return std::make_unique<httplib::SSLServer>([&gate](SSL_CTX& context) {
    return ConfigureTlsServer(context, *gate.identity(), gate.authorities());
  });
}

bool NamesThisMachine(const std::string& host) {
  const bool has_port = absl::StrContains(host, ':') && !absl::EndsWith(host, "]");
  const absl::StatusOr<Address> address = Address::Parse(has_port ? host : host + ":80");
  return address.ok() && !address->is_unix() && address->is_local();
}

absl::Status Admit(const httplib::Request& request, const Address& address, const Gate& gate) {
  // Any web page can point its own name at loopback, and then read us through the user's browser.
  // With TLS, the browser checks the name.
  if (address.is_local() && !gate.identity() &&
      !NamesThisMachine(request.get_header_value("Host"))) {
    return absl::PermissionDeniedError("this server answers only to localhost and its addresses");
  }
  Caller caller{.authorization = request.get_header_value("Authorization"), .certificate_uris = {}};
  if (request.ssl != nullptr) caller.certificate_uris = PeerUris(*request.ssl);
  CUMULO_ASSIGN_OR_RETURN(const Roles roles, gate.Identify(caller));
  return CheckRole(roles, kClients, "HTTP");
}

void Refuse(const absl::Status& reason, httplib::Response& response) {
  response.status = absl::IsUnauthenticated(reason) ? 401 : 403;
  if (absl::IsUnauthenticated(reason)) response.set_header("WWW-Authenticate", "Bearer");
  response.set_content(absl::StrCat(reason.message(), "\n"), "text/plain; charset=utf-8");
}

std::string Serialize(const HttpServer::Metrics& metrics) {
  std::string text;
  for (const prometheus::Collectable* part : metrics) {
    text += prometheus::TextSerializer().Serialize(part->Collect());
  }
  return text;
}

}  // namespace

HttpServer::HttpServer(Address address, const Gate& gate)
    : address_(std::move(address)), server_(NewServer(gate)) {
  // httplib's default is SO_REUSEPORT, with which two programs share a port in silence.
  server_->set_socket_options([](int socket) {
    const int on = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on));
  });
  server_->set_default_headers({{"X-Content-Type-Options", "nosniff"}});
  server_->set_payload_max_length(0);
  // The body of a refused request is not read, and must not pass for the next request.
  server_->set_keep_alive_max_count(1);
  server_->set_pre_routing_handler(
      [address = address_, gate](const httplib::Request& request, httplib::Response& response) {
        const absl::Status verdict = Admit(request, address, gate);
        if (verdict.ok()) return httplib::Server::HandlerResponse::Unhandled;
        Refuse(verdict, response);
        return httplib::Server::HandlerResponse::Handled;
      });
}

absl::StatusOr<std::unique_ptr<HttpServer>> HttpServer::Start(const Address& address,
                                                              Metrics metrics, const Gate& gate) {
  std::unique_ptr<HttpServer> http(new HttpServer(address, gate));
  httplib::Server& server = *http->server_;
  server.Get("/metrics",
             [metrics = std::move(metrics)](const httplib::Request&, httplib::Response& response) {
               response.set_content(Serialize(metrics), "text/plain; version=0.0.4; charset=utf-8");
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
