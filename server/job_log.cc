#include "server/job_log.h"

#include "common/service/log.h"

namespace cumulo {

const char* NameOf(Milestone milestone) {
  switch (milestone) {
    case Milestone::kSubmitted:
      return "submitted";
    case Milestone::kStarted:
      return "started";
    case Milestone::kCheckpointed:
      return "checkpointed";
    case Milestone::kGivenBack:
      return "given_back";
    case Milestone::kWorkerLost:
      return "worker_lost";
    case Milestone::kDeviceBroken:
      return "device_broken";
    case Milestone::kTooLarge:
      return "too_large";
    case Milestone::kPaused:
      return "paused";
    case Milestone::kResumed:
      return "resumed";
    case Milestone::kEnded:
      return "ended";
  }
  return "";
}

void LogMilestone(Milestone milestone, const JobRecord& record) {
  const v1::Summary& job = record.job().summary();
  std::string line = absl::StrCat("job=", job.id(), " event=", NameOf(milestone),
                                  " state=", v1::Summary::State_Name(job.state()));
  if (job.attempts() > 0)
    absl::StrAppend(&line, " attempt=", job.attempts(), " worker=", record.worker().id());
  if (record.job().has_checkpoint())
    absl::StrAppend(&line, " checkpoint_step=", record.job().checkpoint().step());
  if (job.has_error() && milestone == Milestone::kEnded) {
    absl::StrAppend(&line, " code=", v1::Error::Code_Name(job.error().code()),
                    " error=", job.error().message());
  }
  const bool is_loss = milestone == Milestone::kWorkerLost || milestone == Milestone::kDeviceBroken;
  LogLine(is_loss ? LogLevel::kWarn : LogLevel::kInfo, line);
}

}  // namespace cumulo
