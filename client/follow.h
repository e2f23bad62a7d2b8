#pragma once

#include <string>

#include "client/client.h"
#include "common/status.h"
#include "cumulo/v1/job.pb.h"

namespace cumulo {

// Shows a job's progress and warnings until it has ended, and returns it. After a dropped stream it
// goes on where it left off.
absl::StatusOr<v1::Job> Follow(const Client& client, const std::string& id);

}  // namespace cumulo
