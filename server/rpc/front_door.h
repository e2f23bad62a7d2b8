#pragma once

#include <memory>

#include "common/service/address.h"
#include "common/service/gate.h"
#include "server/rpc/rpc_metrics.h"

namespace grpc {
class ServerBuilder;
class ServerCredentials;
}  // namespace grpc

// What every call passes before its handler. `gate` and `metrics` must outlive the server.

namespace cumulo {

// TLS as the gate has it, and a check of each call's role before any of its messages is read.
absl::StatusOr<std::shared_ptr<grpc::ServerCredentials>> GuardPort(const Address& address,
                                                                   const Gate& gate,
                                                                   RpcMetrics& metrics);

// For a Unix socket on which whoever can open it is a worker.
std::shared_ptr<grpc::ServerCredentials> GuardWorkerSocket(RpcMetrics& metrics);

void MeasureCalls(grpc::ServerBuilder& builder, RpcMetrics& metrics);

}  // namespace cumulo
