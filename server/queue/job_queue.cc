#include "server/queue/job_queue.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <google/protobuf/util/message_differencer.h>

#include <algorithm>
#include <utility>

#include "common/service/files.h"
#include "server/queue/job_case.h"
#include "server/queue/need.h"

namespace cumulo {
namespace {

constexpr int kDefaultPageSize = 50;
constexpr int kLargestPageSize = 1000;
// So that other writes get their turn.
constexpr int kDeletionsAtOnce = 50;

// The letter keeps spreadsheets and YAML from reading an id as a number.
std::string NewJobId() { return "j" + RandomName(12); }

absl::Status CheckSameCase(JobTables& tables, const JobRecord& earlier, const v1::Case& spec) {
  CUMULO_ASSIGN_OR_RETURN(const v1::Case first, tables.GetCase(earlier));
  if (google::protobuf::util::MessageDifferencer::Equals(first, spec)) return absl::OkStatus();
  return absl::AlreadyExistsError(absl::StrCat("this request id belongs to job ",
                                               earlier.job().summary().id(),
                                               ", which has another case; use a new id"));
}

absl::Status CheckRoom(JobTables& tables, int max_queued) {
  CUMULO_ASSIGN_OR_RETURN(const int64_t queued, tables.CountInState(v1::Summary::QUEUED));
  if (queued < max_queued) return absl::OkStatus();
  return absl::ResourceExhaustedError(
      absl::StrCat("the queue is full, with ", queued,
                   " jobs; submit later, cancel some, or raise the server's --max-queued"));
}

// Returns whether the end is later than it was.
absl::StatusOr<bool> SetEndTime(JobTables& tables, JobRecord& record, double end,
                                int64_t free_bytes) {
  CUMULO_ASSIGN_OR_RETURN(v1::Case spec, CaseOf(tables, record));
  if (end == spec.time().end()) return false;
  if (end < spec.time().end()) {
    return absl::InvalidArgumentError(
        absl::StrCat("the job ends at ", spec.time().end(), " s; give a later end time"));
  }
  spec.mutable_time()->set_end(end);
  CUMULO_ASSIGN_OR_RETURN(const Need need, NeedOf(spec, record.job().options()));
  CUMULO_RETURN_IF_ERROR(CheckDisk(need.output_bytes() - record.need().output_bytes(), free_bytes));
  record.mutable_need()->set_output_bytes(need.output_bytes());
  record.mutable_need()->set_work(need.work());
  record.set_end_time(end);
  return true;
}

}  // namespace

JobQueue::JobQueue(JobStore& store, QueueOptions options)
    : store_(store), options_(std::move(options)), fleet_(options_.lease) {}

absl::StatusOr<v1::Job> JobQueue::Submit(const v1::SubmitJobRequest& request, const Need& need) {
  JobChange added(NewJobId(), request, need, options_.clock());
  v1::Job job;
  CUMULO_RETURN_IF_ERROR(Change([&](JobTables& tables, Changes& changes) -> absl::Status {
    CUMULO_ASSIGN_OR_RETURN(std::optional<JobRecord> record,
                            tables.FindByRequest(request.request_id()));
    if (record) {
      CUMULO_RETURN_IF_ERROR(CheckSameCase(tables, *record, request.case_()));
    } else {
      CUMULO_RETURN_IF_ERROR(CheckRoom(tables, options_.max_queued));
      CUMULO_RETURN_IF_ERROR(CheckDisk(need.output_bytes(), options_.free_disk_bytes()));
      CUMULO_RETURN_IF_ERROR(InsertJob(tables, added.record(), request.case_()));
      CUMULO_RETURN_IF_ERROR(FailIfUnfit(tables, added));
      record = changes.emplace_back(std::move(added)).record();
    }
    CUMULO_ASSIGN_OR_RETURN(job, WholeJob(tables, *record));
    return absl::OkStatus();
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
    return tables.List(request, before, limit);
  }));
  v1::ListJobsResponse response;
  for (JobRecord& record : page.records) *response.add_jobs() = std::move(*record.mutable_job());
  if (page.next) response.set_next_page_token(absl::StrCat(*page.next));
  return response;
}

absl::StatusOr<LogPage> JobQueue::ReadLog(const std::string& id, int64_t after) {
  return store_.Read<LogPage>([&](JobTables& tables) -> absl::StatusOr<LogPage> {
    CUMULO_ASSIGN_OR_RETURN(const JobRecord record, tables.Get(id));
    const int64_t last = record.job().last_sequence();
    if (after < 0 || after > last) {
      return absl::OutOfRangeError(absl::StrCat("after_sequence must be from 0 to ", last));
    }
    LogPage page;
    CUMULO_ASSIGN_OR_RETURN(page.batch, tables.ReadEvents(record, after));
    page.is_newest = after + page.batch.events_size() == last;
    page.is_last = page.is_newest && IsFinal(record.job().summary().state());
    return page;
  });
}

absl::StatusOr<int64_t> JobQueue::Count(v1::Summary::State state) {
  return store_.Read<int64_t>([&](JobTables& tables) { return tables.CountInState(state); });
}

absl::StatusOr<v1::Job> JobQueue::Cancel(const std::string& id) {
  return ChangeJob(id, [](JobTables&, JobChange& job) { return job.Stop(v1::Summary::CANCELLED); });
}

absl::StatusOr<v1::Job> JobQueue::Pause(const std::string& id) {
  return ChangeJob(id, [](JobTables&, JobChange& job) { return job.Stop(v1::Summary::PAUSED); });
}

absl::StatusOr<v1::Job> JobQueue::Resume(const v1::ResumeJobRequest& request) {
  return ChangeJob(request.id(), [&](JobTables& tables, JobChange& job) -> absl::Status {
    bool extended = false;
    if (request.has_end_time()) {
      CUMULO_ASSIGN_OR_RETURN(extended, SetEndTime(tables, job.record(), request.end_time(),
                                                   options_.free_disk_bytes()));
    }
    if (request.has_wall_time_limit()) {
      job.record().mutable_job()->mutable_options()->set_wall_time_limit(request.wall_time_limit());
    }
    CUMULO_RETURN_IF_ERROR(job.Resume(extended));
    return FailIfUnfit(tables, job);
  });
}

absl::Status JobQueue::Delete(const std::string& id) {
  CUMULO_RETURN_IF_ERROR(store_.Transact([&](JobTables& tables) -> absl::Status {
    CUMULO_ASSIGN_OR_RETURN(const JobRecord record, tables.Get(id));
    if (record.job().summary().state() != v1::Summary::RUNNING) return tables.Remove(record);
    return absl::FailedPreconditionError(
        absl::StrCat("job ", id, " is RUNNING: cancel it before you delete it"));
  }));
  notifier_.Notify("state " + id);
  notifier_.Notify("log " + id);
  return absl::OkStatus();
}

absl::StatusOr<std::vector<std::string>> JobQueue::DeleteOlderThan(std::chrono::seconds age) {
  std::vector<std::string> ids;
  CUMULO_RETURN_IF_ERROR(store_.Transact([&](JobTables& tables) -> absl::Status {
    CUMULO_ASSIGN_OR_RETURN(
        const auto old, tables.EndedBefore(Microseconds(options_.clock() - age), kDeletionsAtOnce));
    for (const JobRecord& record : old) {
      CUMULO_RETURN_IF_ERROR(tables.Remove(record));
      ids.push_back(record.job().summary().id());
    }
    return absl::OkStatus();
  }));
  return ids;
}

absl::Status JobQueue::Change(absl::FunctionRef<absl::Status(JobTables&, Changes&)> body) {
  Changes changes;
  CUMULO_RETURN_IF_ERROR(store_.Transact([&](JobTables& tables) {
    CUMULO_RETURN_IF_ERROR(body(tables, changes));
    for (const JobChange& job : changes) CUMULO_RETURN_IF_ERROR(job.Save(tables));
    return absl::OkStatus();
  }));
  for (const JobChange& job : changes) Announce(job);
  return absl::OkStatus();
}

absl::StatusOr<v1::Job> JobQueue::ChangeJob(
    const std::string& id, absl::FunctionRef<absl::Status(JobTables&, JobChange&)> body) {
  v1::Job whole;
  CUMULO_RETURN_IF_ERROR(Change([&](JobTables& tables, Changes& changes) -> absl::Status {
    CUMULO_ASSIGN_OR_RETURN(JobRecord record, tables.Get(id));
    JobChange& job = changes.emplace_back(std::move(record), options_.clock());
    CUMULO_RETURN_IF_ERROR(body(tables, job));
    CUMULO_ASSIGN_OR_RETURN(whole, WholeJob(tables, job.record()));
    return absl::OkStatus();
  }));
  return whole;
}

absl::Status JobQueue::FailIfUnfit(JobTables& tables, JobChange& job) {
  if (!job.entered_state() || job.state() != v1::Summary::QUEUED) return absl::OkStatus();
  CUMULO_ASSIGN_OR_RETURN(const DeviceSizes known, tables.KnownDevices());
  if (const auto error = FitsNoWorker(job.record().need(), known)) job.Fail(*error);
  return absl::OkStatus();
}

void JobQueue::Announce(const JobChange& job) {
  for (const Milestone milestone : job.milestones()) options_.observe(milestone, job.record());
  if (job.has_events()) notifier_.Notify("log " + job.summary().id());
  if (!job.entered_state()) return;
  notifier_.Notify("state " + job.summary().id());
  // A GPU that becomes busy frees CPU workers to take what they had left to it.
  if (job.state() == v1::Summary::QUEUED || job.state() == v1::Summary::RUNNING)
    notifier_.Notify("queue");
}

absl::StatusOr<v1::Job> JobQueue::WholeJob(JobTables& tables, const JobRecord& record) {
  v1::Job job = record.job();
  CUMULO_ASSIGN_OR_RETURN(*job.mutable_case_(), CaseOf(tables, record));
  CUMULO_ASSIGN_OR_RETURN(const auto files, tables.GetFiles(record));
  job.mutable_files()->Add(files.begin(), files.end());
  if (job.summary().state() == v1::Summary::QUEUED) {
    job.set_wait_reason(WaitReason(record.need(), ConnectedWorkers()));
  }
  return job;
}

}  // namespace cumulo
