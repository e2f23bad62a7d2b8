#include "server/queue/job_queue.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <google/protobuf/util/message_differencer.h>

#include <algorithm>
#include <utility>

#include "common/service/files.h"

namespace cumulo {
namespace {

constexpr int kDefaultPageSize = 50;
constexpr int kLargestPageSize = 1000;

// The letter keeps spreadsheets and YAML from reading an id as a number.
std::string NewJobId() { return "j" + RandomName(12); }

absl::StatusOr<v1::Job> WholeJob(JobTables& tables, const JobRecord& record) {
  v1::Job job = record.job();
  CUMULO_ASSIGN_OR_RETURN(*job.mutable_case_(), tables.GetCase(job.summary().id()));
  CUMULO_ASSIGN_OR_RETURN(const auto files, tables.GetFiles(job.summary().id()));
  job.mutable_files()->Add(files.begin(), files.end());
  return job;
}

// The job that a worker was granted and never heard of, or else the first in the queue.
absl::StatusOr<std::optional<JobRecord>> ChooseJob(JobTables& tables, const v1::Worker& worker) {
  CUMULO_ASSIGN_OR_RETURN(std::vector<JobRecord> running, tables.InState(v1::Summary::RUNNING));
  for (JobRecord& record : running) {
    if (record.worker_id() == worker.id() && record.last_report() == 0) return std::move(record);
  }
  CUMULO_ASSIGN_OR_RETURN(std::vector<JobRecord> queued, tables.InState(v1::Summary::QUEUED, 1));
  if (queued.empty()) return std::nullopt;
  return std::move(queued.front());
}

}  // namespace

JobQueue::JobQueue(JobStore& store, QueueOptions options)
    : store_(store), options_(std::move(options)) {}

absl::StatusOr<v1::Job> JobQueue::Submit(const v1::SubmitJobRequest& request) {
  v1::Job job;
  CUMULO_RETURN_IF_ERROR(Change([&](JobTables& tables, Changes& changes) -> absl::Status {
    CUMULO_ASSIGN_OR_RETURN(const auto earlier, tables.FindByRequest(request.request_id()));
    if (!earlier) {
      const JobChange& change = changes.emplace_back(NewJobId(), request, options_.clock());
      job = change.record().job();
      *job.mutable_case_() = request.case_();
      return tables.Insert(change.record(), request.case_());
    }
    CUMULO_ASSIGN_OR_RETURN(job, WholeJob(tables, *earlier));
    if (google::protobuf::util::MessageDifferencer::Equals(job.case_(), request.case_())) {
      return absl::OkStatus();
    }
    return absl::AlreadyExistsError(absl::StrCat("this request id belongs to job ",
                                                 job.summary().id(),
                                                 ", which has another case; use a new id"));
  }));
  return job;
}

absl::StatusOr<v1::Job> JobQueue::Get(const std::string& id) {
  return store_.Read<v1::Job>([&](JobTables& tables) -> absl::StatusOr<v1::Job> {
    CUMULO_ASSIGN_OR_RETURN(const JobRecord record, tables.Get(id));
    return WholeJob(tables, record);
  });
}

absl::StatusOr<v1::ListJobsResponse> JobQueue::List(const v1::ListJobsRequest& request) {
  if (request.page_size() < 0) return absl::InvalidArgumentError("page_size must not be negative");
  const int limit =
      request.page_size() == 0 ? kDefaultPageSize : std::min(request.page_size(), kLargestPageSize);
  int64_t before = INT64_MAX;
  if (!request.page_token().empty() && !absl::SimpleAtoi(request.page_token(), &before)) {
    return absl::InvalidArgumentError("page_token must be an earlier page's next_page_token");
  }
  CUMULO_ASSIGN_OR_RETURN(JobPage page, store_.Read<JobPage>([&](JobTables& tables) {
    return tables.List(before, limit);
  }));
  v1::ListJobsResponse response;
  for (JobRecord& record : page.records) *response.add_jobs() = std::move(*record.mutable_job());
  if (page.next) response.set_next_page_token(absl::StrCat(*page.next));
  return response;
}

absl::StatusOr<LogPage> JobQueue::ReadLog(const std::string& id, int64_t after) {
  return store_.Read<LogPage>([&](JobTables& tables) -> absl::StatusOr<LogPage> {
    CUMULO_ASSIGN_OR_RETURN(const JobRecord record, tables.Get(id));
    if (after < 0 || after > record.last_event()) {
      return absl::OutOfRangeError(
          absl::StrCat("after_sequence must be from 0 to ", record.last_event()));
    }
    LogPage page;
    CUMULO_ASSIGN_OR_RETURN(page.batch, tables.ReadEvents(id, after));
    page.is_last = IsFinal(record.job().summary().state()) &&
                   after + page.batch.events_size() == record.last_event();
    return page;
  });
}

absl::StatusOr<int64_t> JobQueue::Count(v1::Summary::State state) {
  return store_.Read<int64_t>([&](JobTables& tables) { return tables.CountInState(state); });
}

absl::StatusOr<v1::AcquireLeaseResponse> JobQueue::Acquire(const v1::Worker& worker) {
  v1::AcquireLeaseResponse response;
  CUMULO_RETURN_IF_ERROR(Change([&](JobTables& tables, Changes& changes) -> absl::Status {
    CUMULO_ASSIGN_OR_RETURN(std::optional<JobRecord> record, ChooseJob(tables, worker));
    if (!record) return absl::OkStatus();
    JobChange& job = changes.emplace_back(*std::move(record), options_.clock());
    if (job.summary().state() == v1::Summary::QUEUED) job.Start(worker);
    job.RenewLease(options_.lease);
    response.mutable_lease()->set_job_id(job.summary().id());
    response.mutable_lease()->set_attempt(job.summary().attempts());
    response.set_lease_seconds(std::chrono::duration<double>(options_.lease).count());
    CUMULO_ASSIGN_OR_RETURN(*response.mutable_case_(), tables.GetCase(job.summary().id()));
    return absl::OkStatus();
  }));
  return response;
}

absl::Status JobQueue::Report(const v1::ReportRequest& report) {
  const v1::Lease& lease = report.lease();
  return Change([&](JobTables& tables, Changes& changes) -> absl::Status {
    CUMULO_ASSIGN_OR_RETURN(JobRecord record, tables.Get(lease.job_id()));
    const bool is_latest = record.job().summary().attempts() == lease.attempt();
    if (is_latest && report.number() <= record.last_report()) return absl::OkStatus();
    if (!is_latest || record.job().summary().state() != v1::Summary::RUNNING) {
      return absl::AbortedError(absl::StrCat("the lease of attempt ", lease.attempt(), " is gone"));
    }
    for (const v1::ResultFile& file : report.files()) {
      CUMULO_RETURN_IF_ERROR(tables.PutFile(lease.job_id(), file));
    }
    JobChange& job = changes.emplace_back(std::move(record), options_.clock());
    job.RenewLease(options_.lease);
    job.Apply(report);
    return absl::OkStatus();
  });
}

absl::Status JobQueue::ExpireLeases() {
  const WallTime now = options_.clock();
  // No worker could report while the server was down or its machine asleep.
  const bool was_away = !last_expiry_ || now - *last_expiry_ > options_.lease / 2;
  CUMULO_RETURN_IF_ERROR(Change([&](JobTables& tables, Changes& changes) -> absl::Status {
    CUMULO_ASSIGN_OR_RETURN(std::vector<JobRecord> running, tables.InState(v1::Summary::RUNNING));
    for (JobRecord& record : running) {
      JobChange job(std::move(record), now);
      if (was_away) {
        job.RenewLease(options_.lease);
      } else if (job.lease_expired()) {
        job.LoseWorker(options_.max_lost_workers);
      } else {
        continue;
      }
      changes.push_back(std::move(job));
    }
    return absl::OkStatus();
  }));
  last_expiry_ = now;
  return absl::OkStatus();
}

absl::Status JobQueue::Change(absl::FunctionRef<absl::Status(JobTables&, Changes&)> body) {
  Changes changes;
  CUMULO_RETURN_IF_ERROR(store_.Transact([&](JobTables& tables) {
    CUMULO_RETURN_IF_ERROR(body(tables, changes));
    for (const JobChange& job : changes) CUMULO_RETURN_IF_ERROR(job.Save(tables));
    return absl::OkStatus();
  }));
  for (const JobChange& job : changes) {
    if (job.entered_state()) options_.on_state(job.record());
    if (job.has_events()) notifier_.Notify("job " + job.summary().id());
    if (job.summary().state() == v1::Summary::QUEUED) notifier_.Notify("queue");
  }
  return absl::OkStatus();
}

}  // namespace cumulo
