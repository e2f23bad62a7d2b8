#pragma once

#include <stop_token>
#include <thread>

#include "worker/process/activity.h"
#include "worker/process/options.h"
#include "worker/process/reporter.h"
#include "worker/process/server_link.h"

namespace cumulo {

// Starts a thread that gives a job back when it is to be stopped and the solver has nothing to save
// or takes too long. If the solver still goes on, it calls `options.abandon`. `leave` is the
// request for the whole worker to stop.
std::jthread StartWatchdog(const ServerLink& server, Reporter& reporter, const Activity& activity,
                           const WorkerOptions& options, const std::stop_token& leave);

}  // namespace cumulo
