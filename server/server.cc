#include "server/server.h"

#include <utility>

#include "common/service/log.h"
#include "common/service/sleep.h"

namespace cumulo {
namespace {

void LogState(const JobRecord& record) {
  const v1::Summary& job = record.job().summary();
  Log(LogLevel::kInfo, "job=", job.id(), " state=", v1::Summary::State_Name(job.state()),
      job.attempts() > 0 ? absl::StrCat(" attempt=", job.attempts(), " worker=", record.worker_id())
                         : "",
      job.has_error() ? " error=" : "", job.error().message());
}

}  // namespace

Server::Server(DataFolder data, QueueOptions options)
    : data_(std::move(data)),
      queue_(data_.jobs, Observed(std::move(options))),
      metrics_(queue_),
      expiry_([this](const std::stop_token& stop) { ExpireLeases(stop); }) {}

absl::StatusOr<std::unique_ptr<Server>> Server::Start(const ServerOptions& options) {
  CUMULO_ASSIGN_OR_RETURN(DataFolder data, DataFolder::Open(options.data, options.durable));
  std::unique_ptr<Server> server(new Server(std::move(data), options.queue));
  if (options.http) {
    const HttpServer::Metrics metrics = {&server->metrics_, &server->rpc_metrics_.registry()};
    CUMULO_ASSIGN_OR_RETURN(server->http_, HttpServer::Start(*options.http, metrics, options.gate));
  }
  CUMULO_ASSIGN_OR_RETURN(server->rpc_, RpcServer::Start(options, server->rpc_metrics_,
                                                         server->queue_, server->data_.blobs));
  return server;
}

QueueOptions Server::Observed(QueueOptions options) {
  options.on_state = [this, next = std::move(options.on_state)](const JobRecord& record) {
    LogState(record);
    metrics_.Count(record.job().summary());
    next(record);
  };
  return options;
}

void Server::ExpireLeases(const std::stop_token& stop) {
  do {
    const absl::Status status = queue_.ExpireLeases();
    if (!status.ok()) Log(LogLevel::kError, "cannot check the leases: ", status.message());
  } while (Sleep(queue_.expiry_interval(), stop));
}

}  // namespace cumulo
