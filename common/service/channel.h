#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "common/service/credentials.h"
#include "common/status.h"

namespace grpc {
class Channel;
}

namespace cumulo {

inline constexpr char kDefaultServer[] = "127.0.0.1:50051";

// How often both ends of a quiet connection check that the other is still there.
inline constexpr std::chrono::milliseconds kKeepAliveInterval = std::chrono::seconds(30);

// Starts gRPC for the rest of the process. Otherwise it shuts down with its last object, which
// blocks for up to ten seconds after a large transfer.
void KeepGrpcRunning();

// A channel to the server at `HOST:PORT` or `unix:PATH`. It connects at the first call, and again
// within a second of a server's return. A malformed address is an error, and so is a token that
// would leave this machine without TLS.
absl::StatusOr<std::shared_ptr<grpc::Channel>> OpenChannel(const std::string& address,
                                                           const Credentials& credentials = {});

// Whether a call on such a channel is Unavailable because TLS failed. Its message then says why.
bool IsFailedHandshake(const absl::Status& status);

}  // namespace cumulo
