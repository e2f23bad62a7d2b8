#pragma once

#include <memory>
#include <stop_token>
#include <string>

#include "common/service/channel.h"
#include "worker/process/attempt.h"

namespace cumulo {

// Runs a server's jobs, one at a time, until a stop is requested. It outlasts failed jobs and a
// server that is away. `device` is the name that users see.
void RunWorker(std::shared_ptr<grpc::Channel> channel, const std::string& device,
               const AttemptOptions& options, const std::stop_token& stop);

}  // namespace cumulo
