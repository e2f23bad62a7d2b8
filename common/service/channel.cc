#include "common/service/channel.h"

#include <grpc/grpc.h>
#include <grpcpp/create_channel.h>

#include "common/service/address.h"

namespace cumulo {

void KeepGrpcRunning() { grpc_init(); }

absl::StatusOr<std::shared_ptr<grpc::Channel>> OpenChannel(const std::string& address) {
  CUMULO_ASSIGN_OR_RETURN(const Address server, Address::Parse(address));
  KeepGrpcRunning();
  grpc::ChannelArguments arguments;
  if (server.is_local()) arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);  // The least that gRPC takes.
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 800);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, kKeepAliveInterval.count());
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  arguments.SetMaxReceiveMessageSize(kMaxMessageBytes);
  const std::string target = (server.is_unix() ? "" : "dns:///") + server.ToString();
  return grpc::CreateCustomChannel(target, grpc::InsecureChannelCredentials(), arguments);
}

}  // namespace cumulo
