#include "server/rpc/rpc_server.h"

#include <absl/strings/str_cat.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/impl/service_type.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <chrono>
#include <utility>

#include "common/service/channel.h"
#include "grpc/health/v1/health.pb.h"
#include "server/rpc/front_door.h"
#include "server/rpc/services.h"

namespace cumulo {
namespace {

// How long the calls in progress get to end by themselves.
constexpr std::chrono::milliseconds kGrace(10);

// gRPC replaces a socket's file without asking whether a server is behind it.
bool IsAnswered(const std::string& socket_path) {
  sockaddr_un address{};
  address.sun_family = AF_UNIX;
  socket_path.copy(address.sun_path, sizeof(address.sun_path) - 1);
  const int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  const bool answered = connect(probe, reinterpret_cast<sockaddr*>(&address), sizeof(address)) == 0;
  close(probe);
  return answered;
}

absl::Status CannotListen(const Address& address) {
  return absl::UnavailableError(
      absl::StrCat("cannot listen on ", address.ToString(), ": ",
                   address.is_unix() ? "the path is taken or its folder is not writable"
                                     : "the port is taken or the host is not this machine",
                   "; choose another with --listen"));
}

void EnableHealthAndReflection() {
  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  // Links the health service's descriptor in, for reflection to find.
  grpc::health::v1::HealthCheckRequest::descriptor();
}

void SetChannelOptions(grpc::ServerBuilder& builder) {
  const int keep_alive = static_cast<int>(kKeepAliveInterval.count());
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, keep_alive);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, keep_alive / 3);
  builder.SetMaxReceiveMessageSize(kMaxMessageBytes);
}

}  // namespace

RpcServer::RpcServer(RpcOptions options, RpcMetrics& metrics, JobQueue& queue,
                     const BlobStore& blobs)
    : options_(std::move(options)), metrics_(metrics), queue_(queue) {
  services_.push_back(MakeBlobService(blobs, options_.largest_blob));
  services_.push_back(MakeJobService(queue, blobs));
  services_.push_back(MakeLeaseService(queue, blobs));
}

absl::Status RpcServer::Listen(grpc::ServerBuilder& builder) {
  Address& address = options_.listen;
  if (address.is_unix() && IsAnswered(address.socket_path)) return CannotListen(address);
  CUMULO_ASSIGN_OR_RETURN(const auto guard, GuardPort(address, options_.gate, metrics_));
  builder.AddListeningPort(address.ToString(), guard, &address.port);
  if (const std::optional<Address>& socket = options_.worker_socket) {
    if (IsAnswered(socket->socket_path)) return CannotListen(*socket);
    builder.AddListeningPort(socket->ToString(), GuardWorkerSocket(metrics_));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::unique_ptr<RpcServer>> RpcServer::Start(RpcOptions options, RpcMetrics& metrics,
                                                            JobQueue& queue,
                                                            const BlobStore& blobs) {
  const Address address = options.listen;
  std::unique_ptr<RpcServer> rpc(new RpcServer(std::move(options), metrics, queue, blobs));
  KeepGrpcRunning();
  EnableHealthAndReflection();
  grpc::ServerBuilder builder;
  SetChannelOptions(builder);
  MeasureCalls(builder, metrics);
  CUMULO_RETURN_IF_ERROR(rpc->Listen(builder));
  for (const auto& service : rpc->services_) builder.RegisterService(service.get());
  rpc->server_ = builder.BuildAndStart();
  if (!rpc->server_) return CannotListen(address);
  for (const char* name : {"BlobService", "JobService", "LeaseService"}) {
    rpc->server_->GetHealthCheckService()->SetServingStatus(absl::StrCat("cumulo.v1.", name), true);
  }
  return rpc;
}

RpcServer::~RpcServer() {
  if (!server_) return;
  queue_.Close();
  server_->Shutdown(std::chrono::system_clock::now() + kGrace);
}

}  // namespace cumulo
