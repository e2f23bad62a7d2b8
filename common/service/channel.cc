#include "common/service/channel.h"

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <grpc/grpc.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/support/client_interceptor.h>

#include <utility>
#include <vector>

#include "common/limits.h"
#include "common/service/address.h"

namespace cumulo {
namespace {

namespace hooks = grpc::experimental;

constexpr char kTurnedAway[] = "cannot agree on TLS with ";

// gRPC tells why it could not connect only in its own words. Empty unless those point to TLS.
std::string TlsAdvice(const std::string& failure, const Credentials& credentials) {
  const auto says = [&](const char* words) { return absl::StrContains(failure, words); };
  if (!says("failed to connect to all addresses")) return "";
  if (says("not in peer certificate")) {
    return "its certificate is for another name; use that name, or give it with --server-name";
  }
  if (says("Ssl handshake failed")) {
    return "its certificate has expired or is not from --server-ca, or it does not use TLS";
  }
  if (!says("Socket closed") && !says("reset by peer") && !says("Broken pipe") && !says("TSI_")) {
    return "";
  }
  if (!credentials.authorities) return "it hung up; if it uses TLS, give --server-ca";
  return credentials.identity
             ? "it hung up; check that it uses TLS, and that --cert is from its --tls-client-ca"
             : "it hung up; check that it uses TLS, and whether it needs --cert and --key";
}

// Adds the token to each call, and puts a failed handshake in the user's words.
class CallHooks : public hooks::ClientInterceptorFactoryInterface {
 public:
  CallHooks(std::string address, Credentials credentials)
      : address_(std::move(address)), credentials_(std::move(credentials)) {}

  hooks::Interceptor* CreateClientInterceptor(hooks::ClientRpcInfo*) override {
    return new Call(*this);
  }

 private:
  class Call : public hooks::Interceptor {
   public:
    explicit Call(const CallHooks& channel) : channel_(channel) {}

    void Intercept(hooks::InterceptorBatchMethods* batch) override {
      using Point = hooks::InterceptionHookPoints;
      const std::string& token = channel_.credentials_.token;
      if (batch->QueryInterceptionHookPoint(Point::PRE_SEND_INITIAL_METADATA) && !token.empty()) {
        batch->GetSendInitialMetadata()->emplace("authorization", "Bearer " + token);
      }
      if (batch->QueryInterceptionHookPoint(Point::POST_RECV_STATUS)) {
        channel_.Explain(*batch->GetRecvStatus());
      }
      batch->Proceed();
    }

   private:
    const CallHooks& channel_;
  };

  void Explain(grpc::Status& status) const {
    if (status.error_code() != grpc::UNAVAILABLE) return;
    const std::string advice = TlsAdvice(status.error_message(), credentials_);
    if (advice.empty()) return;
    status = {grpc::UNAVAILABLE, absl::StrCat(kTurnedAway, address_, ": ", advice)};
  }

  std::string address_;
  Credentials credentials_;
};

std::shared_ptr<grpc::ChannelCredentials> TransportOf(const Credentials& credentials) {
  if (!credentials.authorities) return grpc::InsecureChannelCredentials();
  const Identity identity = credentials.identity.value_or(Identity());
  return grpc::SslCredentials({*credentials.authorities, identity.key, identity.chain});
}

}  // namespace

void KeepGrpcRunning() { grpc_init(); }

absl::StatusOr<std::shared_ptr<grpc::Channel>> OpenChannel(const std::string& address,
                                                           const Credentials& credentials) {
  CUMULO_ASSIGN_OR_RETURN(const Address server, Address::Parse(address));
  if (!credentials.token.empty() && !credentials.authorities && !server.is_local()) {
    return absl::InvalidArgumentError(
        "the token would cross the network to " + server.ToString() +
        " in clear; use TLS with --server-ca FILE, or --server-ca system");
  }
  KeepGrpcRunning();
  grpc::ChannelArguments arguments;
  if (server.is_local()) arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  if (!credentials.server_name.empty()) arguments.SetSslTargetNameOverride(credentials.server_name);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);  // The least that gRPC takes.
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 800);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, kKeepAliveInterval.count());
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  arguments.SetMaxReceiveMessageSize(kMaxMessageBytes);
  std::vector<std::unique_ptr<hooks::ClientInterceptorFactoryInterface>> interceptors;
  interceptors.push_back(std::make_unique<CallHooks>(server.ToString(), credentials));
  const std::string target = (server.is_unix() ? "" : "dns:///") + server.ToString();
  return hooks::CreateCustomChannelWithInterceptors(target, TransportOf(credentials), arguments,
                                                    std::move(interceptors));
}

bool IsFailedHandshake(const absl::Status& status) {
  return absl::IsUnavailable(status) && absl::StartsWith(status.message(), kTurnedAway);
}

}  // namespace cumulo
