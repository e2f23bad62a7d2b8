#pragma once

#include <grpcpp/client_context.h>

#include <functional>
#include <stop_token>

namespace cumulo {

// The context of a call that a stop request cancels.
class StoppableContext : public grpc::ClientContext {
 public:
  explicit StoppableContext(const std::stop_token& stop) : cancel_(stop, [this] { TryCancel(); }) {}

 private:
  std::stop_callback<std::function<void()>> cancel_;
};

}  // namespace cumulo
