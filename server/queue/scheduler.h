#pragma once

#include <optional>
#include <vector>

#include "common/status.h"
#include "server/queue/fleet.h"
#include "server/queue/wall_time.h"
#include "server/store/job_tables.h"

namespace cumulo {

struct Choice {
  std::optional<JobRecord> job;
  // The jobs that had a claim to this turn.
  std::vector<JobRecord> passed_over;
};

// Chooses among the queued jobs that fit a worker: by priority, then by age. So that none starves,
// a far smaller job of the same priority may go first, and the oldest job gets a share of the
// turns.
absl::StatusOr<Choice> ChooseJob(JobTables& tables, const v1::Worker& worker,
                                 const Workers& connected, WallTime now);

}  // namespace cumulo
