#pragma once

#include <memory>
#include <stop_token>

#include "common/service/channel.h"
#include "worker/process/activity.h"
#include "worker/process/options.h"

namespace cumulo {

// Runs a server's jobs, one at a time, until a stop is requested; it then gives its job back with a
// checkpoint. It outlasts failed jobs and a server that is away. An error means a broken device.
absl::Status RunWorker(std::shared_ptr<grpc::Channel> channel, const WorkerOptions& options,
                       Activity& activity, const std::stop_token& stop);

}  // namespace cumulo
