#include "server/rpc/front_door.h"

#include <grpc/grpc_security_constants.h>
#include <grpcpp/security/auth_metadata_processor.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server_builder.h>
#include <grpcpp/support/server_interceptor.h>

#include <chrono>
#include <functional>
#include <utility>
#include <vector>

#include "common/service/rpc_status.h"

namespace cumulo {
namespace {

namespace hooks = grpc::experimental;

class RoleCheck : public grpc::AuthMetadataProcessor {
 public:
  using Identify = std::function<absl::StatusOr<Roles>(const Caller&)>;

  RoleCheck(Identify identify, RpcMetrics& metrics)
      : identify_(std::move(identify)), metrics_(metrics) {}

  bool IsBlocking() const override { return false; }

  grpc::Status Process(const InputMetadata& headers, grpc::AuthContext* connection, OutputMetadata*,
                       OutputMetadata*) override {
    Caller caller{.authorization = Header(headers, "authorization"), .certificate_uris = {}};
    for (const auto& uri : connection->FindPropertyValues(GRPC_PEER_URI_PROPERTY_NAME)) {
      caller.certificate_uris.emplace_back(uri.data(), uri.size());
    }
    const Method& method = FindMethod(Header(headers, ":path"));
    const absl::Status verdict = Admit(caller, method);
    if (!verdict.ok()) metrics_.Count(method, verdict.code());
    return ToRpcStatus(verdict);
  }

 private:
  static std::string Header(const InputMetadata& headers, const char* name) {
    const auto found = headers.find(name);
    return found == headers.end() ? "" : std::string(found->second.data(), found->second.size());
  }

  absl::Status Admit(const Caller& caller, const Method& method) const {
    if (method.is_public) return absl::OkStatus();
    CUMULO_ASSIGN_OR_RETURN(const Roles roles, identify_(caller));
    return CheckRole(roles, method.roles, "the method " + method.name());
  }

  Identify identify_;
  RpcMetrics& metrics_;
};

// Lives as long as its call.
class Stopwatch : public hooks::Interceptor {
 public:
  Stopwatch(const Method& method, RpcMetrics& metrics) : method_(method), metrics_(metrics) {}
  ~Stopwatch() override { Stop(absl::StatusCode::kCancelled); }

  void Intercept(hooks::InterceptorBatchMethods* batch) override {
    if (batch->QueryInterceptionHookPoint(hooks::InterceptionHookPoints::PRE_SEND_STATUS)) {
      Stop(static_cast<absl::StatusCode>(batch->GetSendStatus().error_code()));
    }
    batch->Proceed();
  }

 private:
  void Stop(absl::StatusCode code) {
    if (std::exchange(stopped_, true)) return;
    metrics_.Count(method_, code);
    metrics_.Time(method_, std::chrono::steady_clock::now() - start_);
  }

  const Method& method_;
  RpcMetrics& metrics_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  bool stopped_ = false;
};

class Stopwatches : public hooks::ServerInterceptorFactoryInterface {
 public:
  explicit Stopwatches(RpcMetrics& metrics) : metrics_(metrics) {}

  hooks::Interceptor* CreateServerInterceptor(hooks::ServerRpcInfo* call) override {
    return new Stopwatch(FindMethod(call->method() == nullptr ? "" : call->method()), metrics_);
  }

 private:
  RpcMetrics& metrics_;
};

std::shared_ptr<grpc::ServerCredentials> Tls(const Identity& identity,
                                             const std::string& authorities) {
  grpc::SslServerCredentialsOptions options(
      authorities.empty() ? GRPC_SSL_DONT_REQUEST_CLIENT_CERTIFICATE
                          : GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY);
  options.pem_root_certs = authorities;
  options.pem_key_cert_pairs.push_back({identity.key, identity.chain});
  return grpc::SslServerCredentials(options);
}

absl::StatusOr<std::shared_ptr<grpc::ServerCredentials>> Transport(const Address& address,
                                                                   const Gate& gate) {
  if (gate.identity()) return Tls(*gate.identity(), gate.authorities());
  if (!gate.authenticates()) return grpc::InsecureServerCredentials();
  // Local credentials are plain text too, but unlike insecure ones they can check a call.
  if (address.is_unix()) return hooks::LocalServerCredentials(UDS);
  if (address.host == "127.0.0.1" || address.host == "::1") {
    return hooks::LocalServerCredentials(LOCAL_TCP);
  }
  return absl::InvalidArgumentError(
      "--listen: without TLS, tokens work only on 127.0.0.1, [::1] or a Unix socket");
}

}  // namespace

absl::StatusOr<std::shared_ptr<grpc::ServerCredentials>> GuardPort(const Address& address,
                                                                   const Gate& gate,
                                                                   RpcMetrics& metrics) {
  CUMULO_ASSIGN_OR_RETURN(auto credentials, Transport(address, gate));
  if (gate.authenticates()) {
    credentials->SetAuthMetadataProcessor(
        std::make_shared<RoleCheck>(std::bind_front(&Gate::Identify, &gate), metrics));
  }
  return credentials;
}

std::shared_ptr<grpc::ServerCredentials> GuardWorkerSocket(RpcMetrics& metrics) {
  auto credentials = hooks::LocalServerCredentials(UDS);
  credentials->SetAuthMetadataProcessor(
      std::make_shared<RoleCheck>([](const Caller&) { return kWorkers; }, metrics));
  return credentials;
}

void MeasureCalls(grpc::ServerBuilder& builder, RpcMetrics& metrics) {
  std::vector<std::unique_ptr<hooks::ServerInterceptorFactoryInterface>> interceptors;
  interceptors.push_back(std::make_unique<Stopwatches>(metrics));
  builder.experimental().SetInterceptorCreators(std::move(interceptors));
}

}  // namespace cumulo
