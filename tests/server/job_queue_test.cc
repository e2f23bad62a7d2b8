#include "server/queue/job_queue.h"

#include "tests/server/queue_fixture.h"

namespace cumulo {
namespace {

using std::chrono::seconds;
using testing::ElementsAre;
using JobQueueTest = QueueFixture;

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
  const std::string id = Submit(request);
  Restart();
  const v1::Summary again = Must(queue_->Submit(request, {})).summary();
  EXPECT_EQ(again.id(), id);
  EXPECT_EQ(again.labels().at("run"), "7");
  request.mutable_case_()->set_name("changed");
  EXPECT_TRUE(absl::IsAlreadyExists(queue_->Submit(request, {}).status()));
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
  EXPECT_TRUE(absl::IsAborted(queue_->Report(MakeReport(lease, 3)).status()));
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
  EXPECT_TRUE(absl::IsAborted(queue_->Report(MakeReport(stale, 2, {15})).status()));

  Report second = MakeReport(Acquire("b"), 1, {0, 10, 20});
  second.mutable_summary()->add_warnings()->set_code("leaky");
  second.mutable_summary()->add_warnings()->set_code("leaky");
  second.mutable_origin();
  Must(queue_->Report(second));
  EXPECT_EQ(JobOf(id).files_size(), 0);
  EXPECT_TRUE(absl::IsAborted(
      queue_->Report(MakeReport(stale, 2, {}, Report::OUTCOME_SUCCEEDED)).status()));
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
  Must(queue_->ExpireLeases());
  Pass(29);
  EXPECT_EQ(SummaryOf(id).state(), v1::Summary::RUNNING);
  Pass(1);
  EXPECT_EQ(SummaryOf(id).state(), v1::Summary::QUEUED);
}

TEST_F(JobQueueTest, FiltersLists) {
  for (int i = 0; i < 12; ++i) {
    v1::SubmitJobRequest request;
    request.mutable_case_()->set_name(i % 2 == 0 ? "wing" : "car");
    request.mutable_labels()->insert(
        {{"third", std::to_string(i % 3)}, {"a=b", "c"}, {"i", std::to_string(i)}});
    const std::string id = Submit(request);
    if (i >= 6) Must(queue_->Pause(id));
  }
  v1::ListJobsRequest request;
  request.set_page_size(1);
  const auto listed = [&] {
    std::string numbers;
    do {
      const v1::ListJobsResponse page = Must(queue_->List(request));
      for (const v1::Job& job : page.jobs()) numbers += job.summary().labels().at("i") + " ";
      request.set_page_token(page.next_page_token());
    } while (!request.page_token().empty());
    return numbers;
  };
  request.set_name("wing");
  EXPECT_EQ(listed(), "10 8 6 4 2 0 ");
  (*request.mutable_labels())["third"] = "1";
  EXPECT_EQ(listed(), "10 4 ");
  request.set_state(v1::Summary::QUEUED);
  EXPECT_EQ(listed(), "4 ");
  (*request.mutable_labels())["a"] = "b=c";
  EXPECT_EQ(listed(), "");
}

TEST_F(JobQueueTest, AFullQueueRefusesAllButRetries) {
  options_.max_queued = 1;
  Restart();
  v1::SubmitJobRequest request;
  request.set_request_id("first");
  const std::string id = Submit(request);
  EXPECT_THAT(queue_->Submit({}, {}), FailsWith("the queue is full"));
  EXPECT_EQ(Submit(request), id);
  Acquire("a");
  Submit();
}

TEST_F(JobQueueTest, KnowsItsWorkers) {
  const std::string id = Submit();
  const v1::Lease lease = Acquire("busy");
  Acquire("idle");
  EXPECT_EQ(queue_->ConnectedWorkers().size(), 2);
  Restart();
  Send(MakeReport(lease, 1));
  ASSERT_EQ(queue_->ConnectedWorkers().size(), 1);
  EXPECT_EQ(queue_->ConnectedWorkers()[0].job_id(), id);
  Pass(30);
  EXPECT_THAT(queue_->ConnectedWorkers(), testing::IsEmpty());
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
