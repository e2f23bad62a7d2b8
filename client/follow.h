#pragma once

#include <string>

#include "client/client.h"
#include "common/status.h"
#include "cumulo/v1/job.pb.h"

namespace cumulo {

// Shows a job's progress and warnings until it has ended, and returns it. After a dropped stream it
// goes on where it left off.
absl::StatusOr<v1::Job> Follow(const Client& client, const std::string& id);

// Waits until a job that was told to pause or cancel has left its worker.
absl::StatusOr<v1::Job> AwaitStop(const Client& client, v1::Job job);

// Removes a job that only this command had a use for, even after the stop request. If that fails,
// the job merely stays in the list.
void Discard(const Client& client, const std::string& id);

}  // namespace cumulo
