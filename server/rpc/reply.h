#pragma once

#include <grpcpp/support/status.h>

#include <chrono>
#include <utility>

#include "common/service/rpc_status.h"
#include "common/status.h"
#include "server/queue/notifier.h"

namespace cumulo {

// Moves a result into a response, or returns its error.
template <class Message>
grpc::Status Reply(absl::StatusOr<Message> result, Message* response) {
  if (!result.ok()) return ToRpcStatus(result.status());
  *response = *std::move(result);
  return grpc::Status::OK;
}

// Waits for news, but no longer than a handler may go without checking that its caller is there.
inline absl::Status AwaitNews(Notifier::Subscription& news) {
  return news.Wait(std::chrono::seconds(1)) ? absl::OkStatus()
                                            : absl::UnavailableError("the server is stopping");
}

inline absl::Status CallerLeft() { return absl::CancelledError("the caller has left"); }

}  // namespace cumulo
