// The workers' side of JobQueue.

#include <absl/strings/str_cat.h>

#include <utility>

#include "server/queue/job_case.h"
#include "server/queue/job_queue.h"
#include "server/queue/need.h"
#include "server/queue/scheduler.h"

namespace cumulo {
namespace {

// A worker that was preempted may well come back, so jobs wait this long for its like.
constexpr std::chrono::hours kDevicesKnownFor(24);
constexpr std::chrono::hours kDevicesNotedEvery(1);

// Heartbeats come often, to fetch pauses and cancels, and most need not touch the disk.
constexpr double kRenewalShare = 0.1;

double Seconds(std::chrono::duration<double> duration) { return duration.count(); }

absl::Status NoteDevice(JobTables& tables, const v1::Worker& worker, WallTime now) {
  return tables.NoteDevice(worker, Microseconds(now), Microseconds(now - kDevicesNotedEvery));
}

// Finds the jobs that were queued while no worker of their kind was known, or a larger one was.
absl::Status FailUnfit(JobTables& tables, WallTime now, std::vector<JobChange>& changes) {
  CUMULO_ASSIGN_OR_RETURN(const DeviceSizes known, tables.KnownDevices());
  for (const auto kind : {v1::DEVICE_KIND_UNSPECIFIED, v1::DEVICE_KIND_CPU, v1::DEVICE_KIND_CUDA}) {
    const std::optional<int64_t> most = MostBytes(known, kind);
    if (!most) continue;
    CUMULO_ASSIGN_OR_RETURN(auto unfit, tables.QueuedAbove(kind, *most));
    for (JobRecord& record : unfit) {
      JobChange& job = changes.emplace_back(std::move(record), now);
      job.Fail(*FitsNoWorker(job.record().need(), known));
    }
  }
  return absl::OkStatus();
}

// The job that a worker was granted and never heard of, or else the next in the queue.
absl::StatusOr<Choice> NextJob(JobTables& tables, const v1::Worker& worker,
                               const Workers& connected, WallTime now) {
  CUMULO_ASSIGN_OR_RETURN(auto held, tables.RunningOn(worker.id()));
  for (JobRecord& record : held) {
    if (record.last_report() == 0) return Choice{std::move(record), {}};
  }
  return ChooseJob(tables, worker, connected, now);
}

bool HasNews(const v1::ReportRequest& report) {
  v1::ReportRequest heartbeat;
  *heartbeat.mutable_lease() = report.lease();
  heartbeat.set_number(report.number());
  return report.ByteSizeLong() > heartbeat.ByteSizeLong();
}

}  // namespace

absl::StatusOr<v1::AcquireLeaseResponse> JobQueue::Acquire(const v1::Worker& worker) {
  v1::AcquireLeaseResponse response;
  CUMULO_RETURN_IF_ERROR(Change([&](JobTables& tables, Changes& changes) {
    const WallTime now = options_.clock();
    CUMULO_RETURN_IF_ERROR(NoteDevice(tables, worker, now));
    CUMULO_RETURN_IF_ERROR(FailUnfit(tables, now, changes));
    CUMULO_RETURN_IF_ERROR(Grant(tables, worker, changes, response));
    fleet_.See(worker, response.lease().job_id(), now);
    return absl::OkStatus();
  }));
  return response;
}

absl::Status JobQueue::Grant(JobTables& tables, const v1::Worker& worker, Changes& changes,
                             v1::AcquireLeaseResponse& response) {
  const WallTime now = options_.clock();
  CUMULO_ASSIGN_OR_RETURN(Choice choice, NextJob(tables, worker, fleet_.Connected(now), now));
  if (!choice.job) return absl::OkStatus();
  for (JobRecord& record : choice.passed_over) {
    record.set_passed_over(record.passed_over() + 1);
    changes.emplace_back(std::move(record), now);
  }
  JobChange& job = changes.emplace_back(*std::move(choice.job), now);
  if (job.state() == v1::Summary::QUEUED) job.Start(worker);
  job.RenewLease(options_.lease);
  response.mutable_lease()->set_job_id(job.summary().id());
  response.mutable_lease()->set_attempt(job.summary().attempts());
  response.set_lease_seconds(Seconds(options_.lease));
  *response.mutable_options() = job.record().job().options();
  for (const auto& kept : job.record().checkpoints())
    *response.add_checkpoints() = kept.checkpoint();
  CUMULO_ASSIGN_OR_RETURN(*response.mutable_case_(), CaseOf(tables, job.record()));
  return absl::OkStatus();
}

absl::StatusOr<v1::ReportResponse> JobQueue::Report(const v1::ReportRequest& report) {
  const v1::Lease& lease = report.lease();
  const bool has_news = HasNews(report);
  v1::ReportResponse response;
  CUMULO_RETURN_IF_ERROR(Change([&](JobTables& tables, Changes& changes) -> absl::Status {
    const WallTime now = options_.clock();
    CUMULO_ASSIGN_OR_RETURN(JobRecord record, tables.Get(lease.job_id()));
    JobChange job(std::move(record), now);
    const bool is_latest = job.summary().attempts() == lease.attempt();
    response.set_stop(job.stop());
    if (is_latest && report.number() <= job.record().last_report()) return absl::OkStatus();
    if (!is_latest || job.state() != v1::Summary::RUNNING) {
      return absl::AbortedError(absl::StrCat("the lease of attempt ", lease.attempt(), " is gone"));
    }
    if (has_news) CUMULO_RETURN_IF_ERROR(job.Apply(report, options_.max_lost_workers));
    CUMULO_RETURN_IF_ERROR(FailIfUnfit(tables, job));
    const bool leaves = report.outcome() == v1::ReportRequest::OUTCOME_DEVICE_BROKEN ||
                        (report.outcome() == v1::ReportRequest::OUTCOME_GIVEN_BACK &&
                         response.stop() == v1::ReportResponse::STOP_UNSPECIFIED);
    fleet_.See(job.record().worker(), job.entered_state() ? "" : lease.job_id(), now);
    if (leaves) fleet_.Leave(job.record().worker().id());
    if (has_news || job.lease_seconds_left() < (1 - kRenewalShare) * Seconds(options_.lease)) {
      job.RenewLease(options_.lease);
      changes.push_back(std::move(job));
    }
    return absl::OkStatus();
  }));
  return response;
}

absl::Status JobQueue::ExpireLeases() {
  const WallTime now = options_.clock();
  // No worker could report while the server was down or its machine asleep.
  const bool was_away = !last_expiry_ || now - *last_expiry_ > options_.lease / 2;
  CUMULO_RETURN_IF_ERROR(Change([&](JobTables& tables, Changes& changes) -> absl::Status {
    CUMULO_ASSIGN_OR_RETURN(auto running, tables.Running());
    for (JobRecord& record : running) {
      JobChange job(std::move(record), now);
      if (was_away) {
        job.RenewLease(options_.lease);
      } else if (job.lease_seconds_left() <= 0) {
        job.LoseWorker(options_.max_lost_workers);
      } else {
        continue;
      }
      changes.push_back(std::move(job));
    }
    return UpdateDevices(tables, now);
  }));
  last_expiry_ = now;
  return absl::OkStatus();
}

absl::Status JobQueue::UpdateDevices(JobTables& tables, WallTime now) {
  for (const v1::WorkerStatus& status : fleet_.Connected(now)) {
    CUMULO_RETURN_IF_ERROR(NoteDevice(tables, status.worker(), now));
  }
  // Workers cannot be blamed for staying away from a server that was down.
  if (now - start_ < kDevicesKnownFor) return absl::OkStatus();
  return tables.ForgetDevicesBefore(Microseconds(now - kDevicesKnownFor));
}

}  // namespace cumulo
