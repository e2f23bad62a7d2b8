#include "server/server.h"

#include <utility>

#include "server/job_log.h"

namespace cumulo {

Server::Server(DataFolder data, const ServerOptions& options)
    : data_(std::move(data)),
      queue_(data_.jobs, Connected(options.queue)),
      metrics_(queue_, data_.blobs),
      housekeeper_(data_, queue_, options.retention) {}

absl::StatusOr<std::unique_ptr<Server>> Server::Start(const ServerOptions& options) {
  CUMULO_ASSIGN_OR_RETURN(DataFolder data,
                          DataFolder::Open(options.data, options.durable, options.reserve_bytes));
  std::unique_ptr<Server> server(new Server(std::move(data), options));
  if (options.http) {
    const HttpServer::Metrics metrics = {&server->metrics_, &server->rpc_metrics_.registry()};
    CUMULO_ASSIGN_OR_RETURN(server->http_, HttpServer::Start(*options.http, metrics, options.gate));
  }
  CUMULO_ASSIGN_OR_RETURN(server->rpc_, RpcServer::Start(options, server->rpc_metrics_,
                                                         server->queue_, server->data_.blobs));
  return server;
}

QueueOptions Server::Connected(QueueOptions options) {
  options.free_disk_bytes = [this] { return data_.blobs.FreeBytes(); };
  options.observe = [this, next = std::move(options.observe)](Milestone milestone,
                                                              const JobRecord& record) {
    LogMilestone(milestone, record);
    metrics_.Count(milestone, record);
    next(milestone, record);
  };
  return options;
}

}  // namespace cumulo
