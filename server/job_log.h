#pragma once

#include "server/queue/job_change.h"

namespace cumulo {

// Such as `worker_lost`.
const char* NameOf(Milestone milestone);

// Logs one line of `key=value` pairs.
void LogMilestone(Milestone milestone, const JobRecord& record);

}  // namespace cumulo
