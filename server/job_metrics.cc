#include "server/job_metrics.h"

#include <absl/strings/ascii.h>
#include <prometheus/gauge.h>

#include <cmath>

#include "server/job_log.h"

namespace cumulo {
namespace {

using v1::Summary;

prometheus::Labels StateLabel(Summary::State state) {
  return {{"state", absl::AsciiStrToLower(Summary::State_Name(state))}};
}

prometheus::Labels CodeLabel(int code) {
  return {{"code", absl::AsciiStrToLower(v1::Error::Code_Name(code))}};
}

prometheus::Family<prometheus::Counter>& AddCounters(prometheus::Registry& registry,
                                                     const char* name, const char* help) {
  return prometheus::BuildCounter().Name(name).Help(help).Register(registry);
}

prometheus::Family<prometheus::Gauge>& AddGauges(prometheus::Registry& registry, const char* name,
                                                 const char* help) {
  return prometheus::BuildGauge().Name(name).Help(help).Register(registry);
}

prometheus::Histogram& AddWaits(prometheus::Registry& registry) {
  return prometheus::BuildHistogram()
      .Name("cumulo_queue_wait_seconds")
      .Help("Time from entering the queue to a worker.")
      .Register(registry)
      .Add({},
           prometheus::Histogram::BucketBoundaries{0.01, 0.1, 1, 10, 60, 600, 3600, 21600, 86400});
}

}  // namespace

JobMetrics::JobMetrics(JobQueue& queue, const BlobStore& blobs)
    : queue_(queue),
      blobs_(blobs),
      finished_(AddCounters(registry_, "cumulo_jobs_finished_total", "Jobs ended, by outcome.")),
      failed_(AddCounters(registry_, "cumulo_jobs_failed_total", "Jobs failed, by error code.")),
      waits_(AddWaits(registry_)) {
  counters_[Milestone::kSubmitted] =
      &AddCounters(registry_, "cumulo_jobs_submitted_total", "Jobs accepted.").Add({});
  counters_[Milestone::kCheckpointed] =
      &AddCounters(registry_, "cumulo_checkpoints_total", "Checkpoints recorded.").Add({});
  auto& retries = AddCounters(registry_, "cumulo_jobs_requeued_total",
                              "Times that a worker gave up a job unasked, by cause.");
  for (const Milestone cause : {Milestone::kGivenBack, Milestone::kWorkerLost,
                                Milestone::kDeviceBroken, Milestone::kTooLarge}) {
    counters_[cause] = &retries.Add({{"cause", NameOf(cause)}});
  }
  for (const auto state : {Summary::SUCCEEDED, Summary::FAILED, Summary::CANCELLED})
    finished_.Add(StateLabel(state));
  for (int code = 1; code <= v1::Error::Code_MAX; ++code) failed_.Add(CodeLabel(code));
}

void JobMetrics::Count(Milestone milestone, const JobRecord& record) {
  if (const auto found = counters_.find(milestone); found != counters_.end())
    found->second->Increment();
  if (milestone == Milestone::kStarted) {
    waits_.Observe(1e-6 * static_cast<double>(record.leased_at() - record.queued_at()));
  }
  if (milestone != Milestone::kEnded) return;
  const Summary& job = record.job().summary();
  finished_.Add(StateLabel(job.state())).Increment();
  if (job.has_error()) failed_.Add(CodeLabel(job.error().code())).Increment();
}

std::vector<prometheus::MetricFamily> JobMetrics::Collect() const {
  prometheus::Registry now;
  auto& jobs = AddGauges(now, "cumulo_jobs", "Jobs that have not ended, by state.");
  for (const auto state : {Summary::QUEUED, Summary::RUNNING, Summary::PAUSED}) {
    const absl::StatusOr<int64_t> count = queue_.Count(state);
    jobs.Add(StateLabel(state)).Set(count.ok() ? static_cast<double>(*count) : NAN);
  }
  auto& workers = AddGauges(now, "cumulo_workers", "Connected workers.");
  prometheus::Gauge& idle = workers.Add({{"state", "idle"}});
  prometheus::Gauge& busy = workers.Add({{"state", "busy"}});
  for (const auto& worker : queue_.ConnectedWorkers())
    (worker.job_id().empty() ? idle : busy).Increment();
  AddGauges(now, "cumulo_disk_free_bytes", "Room for uploads in the data folder.")
      .Add({})
      .Set(static_cast<double>(blobs_.FreeBytes()));

  std::vector<prometheus::MetricFamily> families = registry_.Collect();
  for (prometheus::MetricFamily& family : now.Collect()) families.push_back(std::move(family));
  return families;
}

}  // namespace cumulo
