#include "server/queue/job_queue.h"

#include <future>
#include <set>

#include "server/store/data_folder.h"
#include "tests/server/events.h"
#include "tests/support/files.h"
#include "tests/support/status.h"

namespace cumulo {
namespace {

using std::chrono::seconds;
using testing::ElementsAre;
using Report = v1::ReportRequest;

Report MakeReport(const v1::Lease& lease, int number, const std::vector<int>& steps = {},
                  Report::Outcome outcome = Report::OUTCOME_UNSPECIFIED) {
  Report report;
  *report.mutable_lease() = lease;
  report.set_number(number);
  report.set_outcome(outcome);
  for (const int step : steps) report.add_samples()->set_step(step);
  return report;
}

class JobQueueTest : public testing::Test {
 protected:
  JobQueueTest() { Restart(); }

  void Restart() {
    queue_.reset();
    data_.reset();
    data_.emplace(Must(DataFolder::Open(folder_.path(), false)));
    QueueOptions options;
    options.clock = [this] { return now_; };
    queue_.emplace(data_->jobs, options);
    Must(queue_->ExpireLeases());
  }

  // Lets time pass on a server that is awake.
  void Pass(int duration) {
    for (int i = 0; i < duration; ++i) {
      now_ += seconds(1);
      Must(queue_->ExpireLeases());
    }
  }

  std::string Submit(const std::string& name = "", int priority = 0) {
    v1::SubmitJobRequest request;
    request.mutable_case_()->set_name(name);
    request.set_priority(priority);
    return Must(queue_->Submit(request)).summary().id();
  }

  v1::Lease Acquire(const std::string& worker_id) {
    v1::Worker worker;
    worker.set_id(worker_id);
    worker.set_device(worker_id);
    return Must(queue_->Acquire(worker)).lease();
  }

  v1::Summary SummaryOf(const std::string& id) { return Must(queue_->Get(id)).summary(); }
  std::string StoryOf(const std::string& id, int after = 0) {
    return Story(Must(queue_->ReadLog(id, after)).batch.events());
  }

  TestFolder folder_;
  WallTime now_ = WallTime(seconds(1'000'000));
  std::optional<DataFolder> data_;
  std::optional<JobQueue> queue_;
};

TEST_F(JobQueueTest, RecordsAJobsLife) {
  const std::string id = Submit("wing");
  Pass(5);
  const v1::Lease lease = Acquire("a");
  Must(queue_->Report(MakeReport(lease, 1, {0, 10})));
  EXPECT_FALSE(Must(queue_->ReadLog(id, 0)).is_last);
  Pass(2);
  Report last = MakeReport(lease, 2, {20}, Report::OUTCOME_SUCCEEDED);
  last.mutable_summary()->set_cells(7);
  last.mutable_summary()->set_id("not the worker's to set");
  last.mutable_progress()->set_step(20);
  Must(queue_->Report(last));
  Restart();

  const v1::Job job = Must(queue_->Get(id));
  EXPECT_EQ(job.summary().id(), id);
  EXPECT_EQ(job.summary().name(), "wing");
  EXPECT_EQ(job.case_().name(), "wing");
  EXPECT_EQ(job.summary().cells(), 7);
  EXPECT_EQ(job.progress().step(), 20);
  EXPECT_EQ(job.start_time().seconds() - job.create_time().seconds(), 5);
  EXPECT_EQ(job.end_time().seconds() - job.start_time().seconds(), 2);
  EXPECT_EQ(StoryOf(id), "QUEUED RUNNING on:a 0 10 20 SUCCEEDED");
  EXPECT_EQ(StoryOf(id, 4), "10 20 SUCCEEDED");
  EXPECT_TRUE(Must(queue_->ReadLog(id, 0)).is_last);
  EXPECT_THAT(queue_->ReadLog(id, 9), FailsWith("from 0 to 8"));
}

TEST_F(JobQueueTest, LendsByPriorityThenAge) {
  const std::string low = Submit("", -1), first = Submit(), second = Submit(), high = Submit("", 5);
  EXPECT_THAT((std::vector{Acquire("a").job_id(), Acquire("b").job_id(), Acquire("c").job_id(),
                           Acquire("d").job_id(), Acquire("e").job_id()}),
              ElementsAre(high, first, second, low, ""));
}

TEST_F(JobQueueTest, ARepeatedSubmitGivesTheFirstJob) {
  v1::SubmitJobRequest request;
  request.set_request_id("it's; --");
  (*request.mutable_labels())["run"] = "7";
  const std::string id = Must(queue_->Submit(request)).summary().id();
  Restart();
  const v1::Summary again = Must(queue_->Submit(request)).summary();
  EXPECT_EQ(again.id(), id);
  EXPECT_EQ(again.labels().at("run"), "7");
  request.mutable_case_()->set_name("changed");
  EXPECT_TRUE(absl::IsAlreadyExists(queue_->Submit(request).status()));
  EXPECT_EQ(Must(queue_->Count(v1::Summary::QUEUED)), 1);
}

TEST_F(JobQueueTest, ARepeatedAcquireGivesTheSameLease) {
  const std::string id = Submit();
  Submit();
  Acquire("a");
  const v1::Lease again = Acquire("a");
  EXPECT_EQ(again.job_id(), id);
  EXPECT_EQ(again.attempt(), 1);
  EXPECT_EQ(StoryOf(id), "QUEUED RUNNING on:a");
}

TEST_F(JobQueueTest, ARepeatedReportChangesNothing) {
  const std::string id = Submit();
  const v1::Lease lease = Acquire("a");
  Report first = MakeReport(lease, 1, {0});
  first.mutable_progress()->set_step(1);
  const Report last = MakeReport(lease, 2, {}, Report::OUTCOME_SUCCEEDED);
  for (const Report& report : {first, first, last, last, first}) Must(queue_->Report(report));
  EXPECT_EQ(Must(queue_->ReadLog(id, 0)).batch.events_size(), 6);
  EXPECT_TRUE(absl::IsAborted(queue_->Report(MakeReport(lease, 3))));
}

TEST_F(JobQueueTest, PagesListEachJobOnceWhileMoreArrive) {
  for (const char* name : {"a", "b", "c", "d"}) Submit(name);
  v1::ListJobsRequest request;
  request.set_page_size(2);
  std::string names;
  do {
    const v1::ListJobsResponse page = Must(queue_->List(request));
    for (const v1::Job& job : page.jobs()) names += job.summary().name();
    names += "|";
    request.set_page_token(page.next_page_token());
    Submit("new");
  } while (!request.page_token().empty());
  EXPECT_EQ(names, "dc|ba|");
  request.set_page_token("x");
  EXPECT_THAT(queue_->List(request), FailsWith("page_token"));
}

TEST_F(JobQueueTest, HeartbeatsKeepALease) {
  const std::string id = Submit();
  const v1::Lease lease = Acquire("a");
  for (int number = 1; number <= 3; ++number) {
    Pass(29);
    Must(queue_->Report(MakeReport(lease, number)));
  }
  EXPECT_EQ(StoryOf(id), "QUEUED RUNNING on:a");
}

TEST_F(JobQueueTest, ALostWorkersJobRunsAgainWithoutRepeatingItself) {
  const std::string id = Submit();
  const v1::Lease stale = Acquire("a");
  Report first = MakeReport(stale, 1, {0, 10});
  first.mutable_summary()->add_warnings()->set_code("leaky");
  first.add_files()->set_name("forces.csv");
  Must(queue_->Report(first));
  Pass(30);
  EXPECT_EQ(Must(queue_->Get(id)).files_size(), 0);
  EXPECT_TRUE(absl::IsAborted(queue_->Report(MakeReport(stale, 2, {15}))));

  Report second = MakeReport(Acquire("b"), 1, {0, 10, 20});
  second.mutable_summary()->add_warnings()->set_code("leaky");
  second.mutable_summary()->add_warnings()->set_code("leaky");
  Must(queue_->Report(second));
  EXPECT_TRUE(absl::IsAborted(queue_->Report(MakeReport(stale, 2, {}, Report::OUTCOME_SUCCEEDED))));
  EXPECT_EQ(StoryOf(id),
            "QUEUED RUNNING on:a warning:leaky 0 10 QUEUED RUNNING on:b warning:leaky 20");
  EXPECT_EQ(SummaryOf(id).attempts(), 2);
}

TEST_F(JobQueueTest, FailsAJobThatKeepsLosingWorkers) {
  const std::string id = Submit();
  for (int i = 0; i < 3; ++i) {
    EXPECT_EQ(Acquire("a").job_id(), id);
    Pass(30);
  }
  EXPECT_EQ(SummaryOf(id).state(), v1::Summary::FAILED);
  EXPECT_EQ(SummaryOf(id).error().code(), v1::Error::WORKER_LOST);
}

TEST_F(JobQueueTest, GivingAJobBackIsNoLoss) {
  const std::string id = Submit();
  for (int i = 0; i < 5; ++i) {
    Must(queue_->Report(MakeReport(Acquire("a"), 1, {}, Report::OUTCOME_GIVEN_BACK)));
  }
  Acquire("a");
  Pass(30);
  EXPECT_EQ(SummaryOf(id).state(), v1::Summary::QUEUED);
}

TEST_F(JobQueueTest, TimeThatTheServerWasAwayDoesNotCount) {
  const std::string id = Submit();
  Acquire("a");
  now_ += seconds(3600);
  Restart();
  now_ += seconds(3600);
  Pass(30);
  EXPECT_EQ(SummaryOf(id).state(), v1::Summary::RUNNING);
  Pass(1);
  EXPECT_EQ(SummaryOf(id).state(), v1::Summary::QUEUED);
}

TEST_F(JobQueueTest, ConcurrentWorkersNeverShareAJob) {
  std::multiset<std::string> submitted;
  for (int i = 0; i < 100; ++i) submitted.insert(Submit());
  const auto work = [this](const std::string& worker) {
    std::vector<std::string> ids;
    for (v1::Lease lease = Acquire(worker); lease.attempt() > 0; lease = Acquire(worker)) {
      Must(queue_->Report(MakeReport(lease, 1, {}, Report::OUTCOME_SUCCEEDED)));
      ids.push_back(lease.job_id());
    }
    return ids;
  };
  std::vector<std::future<std::vector<std::string>>> workers;
  for (const char* id : {"a", "b", "c", "d"}) {
    workers.push_back(std::async(std::launch::async, work, id));
  }
  std::multiset<std::string> ran;
  for (auto& worker : workers) {
    for (const std::string& id : worker.get()) ran.insert(id);
  }
  EXPECT_EQ(ran, submitted);
}

// A missed notice would hold the test until it times out.
TEST_F(JobQueueTest, NewsEndsAWait) {
  constexpr std::chrono::hours kLong(1);
  Notifier::Subscription jobs = queue_->WatchQueue();
  const std::string id = Submit();
  EXPECT_TRUE(jobs.Wait(kLong));
  Notifier::Subscription log = queue_->WatchLog(id);
  Acquire("a");
  EXPECT_TRUE(log.Wait(kLong));
  queue_->Close();
  EXPECT_FALSE(log.Wait(kLong));
}

}  // namespace
}  // namespace cumulo
