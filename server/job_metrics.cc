#include "server/job_metrics.h"

#include <absl/strings/ascii.h>

#include <cmath>

namespace cumulo {
namespace {

prometheus::Labels StateLabel(v1::Summary::State state) {
  return {{"state", absl::AsciiStrToLower(v1::Summary::State_Name(state))}};
}

prometheus::Family<prometheus::Counter>& AddCounters(prometheus::Registry& registry,
                                                     const char* name, const char* help) {
  return prometheus::BuildCounter().Name(name).Help(help).Register(registry);
}

}  // namespace

JobMetrics::JobMetrics(JobQueue& queue)
    : queue_(queue),
      submitted_(AddCounters(registry_, "cumulo_jobs_submitted_total", "Jobs accepted.").Add({})),
      requeued_(AddCounters(registry_, "cumulo_jobs_requeued_total",
                            "Times that a job went back to the queue from a worker.")
                    .Add({})),
      finished_(AddCounters(registry_, "cumulo_jobs_finished_total", "Jobs ended, by outcome.")),
      unfinished_(prometheus::BuildGauge()
                      .Name("cumulo_jobs")
                      .Help("Jobs that are queued or running now.")
                      .Register(registry_)) {
  finished_.Add(StateLabel(v1::Summary::SUCCEEDED));
  finished_.Add(StateLabel(v1::Summary::FAILED));
}

void JobMetrics::Count(const v1::Summary& job) {
  if (IsFinal(job.state())) finished_.Add(StateLabel(job.state())).Increment();
  if (job.state() == v1::Summary::QUEUED)
    (job.attempts() == 0 ? submitted_ : requeued_).Increment();
}

std::vector<prometheus::MetricFamily> JobMetrics::Collect() const {
  for (const v1::Summary::State state : {v1::Summary::QUEUED, v1::Summary::RUNNING}) {
    const absl::StatusOr<int64_t> count = queue_.Count(state);
    unfinished_.Add(StateLabel(state)).Set(count.ok() ? static_cast<double>(*count) : NAN);
  }
  return registry_.Collect();
}

}  // namespace cumulo
