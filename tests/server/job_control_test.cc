#include <cmath>

#include "tests/server/queue_fixture.h"
#include "tests/server/requests.h"

namespace cumulo {
namespace {

using Response = v1::ReportResponse;
using v1::Summary;

class JobControlTest : public QueueFixture {
 protected:
  // Reports a step with its field, the results so far, and perhaps a checkpoint.
  void Step(const v1::Lease& lease, int step, bool checkpoint) {
    Report report = MakeReport(lease, step, {step});
    for (const std::string& name :
         {absl::StrCat("fields/", step, ".vti"), std::string("forces.csv")}) {
      v1::ResultFile& file = *report.add_files();
      file.set_name(name);
      file.set_digest(name);
    }
    if (checkpoint) *report.mutable_checkpoint() = CheckpointAt(step);
    Send(report);
  }

  static v1::Checkpoint CheckpointAt(int step) {
    v1::Checkpoint checkpoint;
    checkpoint.set_step(step);
    checkpoint.set_digest(absl::StrCat("checkpoint ", step));
    return checkpoint;
  }

  std::string FilesOf(const std::string& id) {
    std::string names;
    for (const v1::Job job = JobOf(id); const auto& file : job.files()) names += file.name() + " ";
    return names;
  }

  bool IsUsed(const std::string& digest) {
    return Must(data_->jobs.Read<bool>([&](JobTables& tables) { return tables.UsesBlob(digest); }));
  }

  absl::StatusOr<v1::Job> SubmitFrom(const std::string& source) {
    v1::SubmitJobRequest request;
    request.set_request_id(source);
    request.mutable_case_()->mutable_initial()->mutable_from()->set_source(source);
    return queue_->Submit(request, {});
  }
};

TEST_F(JobControlTest, OffersTheNewestTwoCheckpointsAndRollsBackToTheOneUsed) {
  const std::string id = Submit();
  const v1::Lease first = Acquire("a");
  for (int step = 1; step <= 4; ++step) Step(first, step, step < 4);
  EXPECT_FALSE(IsUsed("checkpoint 1"));
  Pass(30);
  Restart();
  const v1::AcquireLeaseResponse second = Must(queue_->Acquire(MakeWorker("b")));
  ASSERT_EQ(second.checkpoints_size(), 2);
  EXPECT_EQ(second.checkpoints(0).step(), 3);
  EXPECT_EQ(FilesOf(id), "fields/1.vti fields/2.vti fields/3.vti fields/4.vti forces.csv ");

  Report begin = MakeReport(second.lease(), 1, {3, 4, 5});
  *begin.mutable_origin() = CheckpointAt(1);
  EXPECT_THAT(queue_->Report(begin), FailsWith("no checkpoint of this job"));
  *begin.mutable_origin() = second.checkpoints(1);
  Send(begin);
  EXPECT_EQ(FilesOf(id), "fields/1.vti fields/2.vti ");
  EXPECT_EQ(JobOf(id).checkpoint().step(), 2);
  EXPECT_FALSE(IsUsed("checkpoint 3"));
  EXPECT_EQ(StoryOf(id), "QUEUED RUNNING on:a 1 2 3 4 QUEUED RUNNING on:b 5");
}

TEST_F(JobControlTest, AWarningOfTheServiceOutlastsLaterSummaries) {
  const std::string id = Submit();
  Report report = MakeReport(Acquire("a"), 1);
  report.add_warnings()->set_code("bad_checkpoint");
  Send(report);
  report = MakeReport(report.lease(), 2);
  report.mutable_summary()->add_warnings()->set_code("leaky");
  Send(report);
  EXPECT_EQ(SummaryOf(id).warnings_size(), 2);
  EXPECT_EQ(StoryOf(id), "QUEUED RUNNING on:a warning:bad_checkpoint warning:leaky");
}

TEST_F(JobControlTest, AWarningAboutTheResultsSoFarStaysOutOfTheLog) {
  const std::string id = Submit();
  Report report = MakeReport(Acquire("a"), 1);
  report.mutable_summary()->add_warnings()->set_code("leaky");
  Send(report);
  report.set_number(2);
  report.mutable_summary()->set_steps(10);
  report.mutable_summary()->add_warnings()->set_code("mean_drifts");
  Send(report);
  EXPECT_EQ(SummaryOf(id).warnings_size(), 2);
  EXPECT_EQ(StoryOf(id), "QUEUED RUNNING on:a warning:leaky");
}

TEST_F(JobControlTest, PausesAndResumesWithoutUsingUpRetries) {
  const std::string id = Submit();
  for (int i = 0; i < 5; ++i) {
    const v1::Lease lease = Acquire("a");
    EXPECT_EQ(Send(MakeReport(lease, 1)), Response::STOP_UNSPECIFIED);
    EXPECT_EQ(Must(queue_->Pause(id)).next_state(), Summary::PAUSED);
    Restart();
    EXPECT_EQ(Send(MakeReport(lease, 2)), Response::STOP_WITH_CHECKPOINT);
    End(lease, Report::OUTCOME_GIVEN_BACK);
    EXPECT_EQ(Must(queue_->Pause(id)).summary().state(), Summary::PAUSED);
    EXPECT_EQ(Acquire("a").job_id(), "");
    EXPECT_FALSE(Must(queue_->ReadLog(id, 0)).is_last);
    for (int repeat = 0; repeat < 2; ++repeat) Must(Resume(id));
  }
  End(Acquire("a"));
  EXPECT_EQ(StateOf(id), Summary::SUCCEEDED);
  EXPECT_THAT(queue_->Pause(id), FailsWith("is SUCCEEDED"));
}

TEST_F(JobControlTest, AResumeWithdrawsAPause) {
  const std::string id = Submit();
  const v1::Lease lease = Acquire("a");
  Must(queue_->Pause(id));
  Must(Resume(id));
  EXPECT_EQ(Send(MakeReport(lease, 1)), Response::STOP_UNSPECIFIED);
}

TEST_F(JobControlTest, ACancelledJobKeepsWhatItHasEvenIfItsWorkerIsLost) {
  const std::string id = Submit();
  const v1::Lease lease = Acquire("a");
  Step(lease, 1, true);
  Must(queue_->Cancel(id));
  EXPECT_EQ(Send(MakeReport(lease, 2)), Response::STOP_WITHOUT_CHECKPOINT);
  EXPECT_THAT(queue_->Pause(id), FailsWith("being cancelled"));
  Pass(30);
  EXPECT_EQ(Must(queue_->Cancel(id)).summary().stop_reason(), "cancelled");
  EXPECT_EQ(StoryOf(id), "QUEUED RUNNING on:a 1 CANCELLED");
  EXPECT_EQ(FilesOf(id), "fields/1.vti forces.csv ");
  EXPECT_FALSE(Must(Resume(id)).has_end_time());
}

TEST_F(JobControlTest, TheWallTimeLimitCountsAllAttemptsButNotTheQueue) {
  v1::SubmitJobRequest request;
  request.mutable_options()->set_wall_time_limit(25);
  const std::string id = Submit(request);
  for (int round = 0; round < 2; ++round) {
    v1::Lease lease = Acquire("a");
    Pass(20);
    End(lease, Report::OUTCOME_GIVEN_BACK);
    Pass(100);
    lease = Acquire("a");
    Pass(4);
    EXPECT_EQ(Send(MakeReport(lease, 1)), Response::STOP_UNSPECIFIED);
    Pass(1);
    EXPECT_EQ(Send(MakeReport(lease, 2)), Response::STOP_WITH_CHECKPOINT);
    End(lease, Report::OUTCOME_GIVEN_BACK);
    EXPECT_EQ(SummaryOf(id).error().code(), v1::Error::WALL_TIME_LIMIT);
    EXPECT_EQ(StateOf(id), Summary::FAILED);
    EXPECT_FALSE(Must(Resume(id)).summary().has_error());
  }
}

TEST_F(JobControlTest, ExtendsAFinishedJobUnderItsId) {
  v1::SubmitJobRequest request = SmallJob();
  request.set_request_id("once");
  const std::string id = Submit(request);
  const v1::Lease lease = Acquire("a");
  EXPECT_THAT(Resume(id, 2), FailsWith("pause it"));
  Step(lease, 1, true);
  End(lease);
  EXPECT_THAT(Resume(id), FailsWith("give a later end time"));
  EXPECT_THAT(Resume(id, 0.05), FailsWith("ends at 0.1 s"));
  EXPECT_THAT(Resume(id, NAN), FailsWith("time.end"));
  for (int repeat = 0; repeat < 2; ++repeat) Must(Resume(id, 2));
  const v1::AcquireLeaseResponse again = Must(queue_->Acquire(MakeWorker("a")));
  EXPECT_EQ(again.case_().time().end(), 2);
  EXPECT_EQ(again.checkpoints_size(), 1);
  EXPECT_EQ(Submit(request), id);
}

TEST_F(JobControlTest, RefusesToResumeWhatCannotGoOn) {
  v1::SubmitJobRequest request = SmallJob();
  request.mutable_options()->set_skip_final_checkpoint(true);
  const std::string brief = Submit(request), diverged = Submit();
  const v1::Lease lease = Acquire("a");
  Step(lease, 1, true);
  End(lease);
  EXPECT_FALSE(IsUsed("checkpoint 1"));
  EXPECT_THAT(Resume(brief, 2), FailsWith("kept no checkpoint"));
  Report report = MakeReport(Acquire("a"), 1, {}, Report::OUTCOME_FAILED);
  report.mutable_error()->set_code(v1::Error::DIVERGED);
  Send(report);
  EXPECT_THAT(Resume(diverged), FailsWith("in the same way"));
}

TEST_F(JobControlTest, StartsFromAJobsCheckpointOrLastField) {
  EXPECT_EQ(FieldOf(SubmitFrom("jnone").status()), "initial.from");
  const std::string source = Submit();
  EXPECT_THAT(SubmitFrom(source), FailsWith("neither a checkpoint nor a field"));
  const v1::Lease lease = Acquire("a");
  for (const int step : {9, 10}) Step(lease, step, false);
  const v1::Job from_field = Must(SubmitFrom(source));
  EXPECT_EQ(from_field.case_().initial().from().digest(), "fields/10.vti");
  Must(queue_->Delete(from_field.summary().id()));

  Step(lease, 11, true);
  End(lease);
  Must(SubmitFrom(source));
  Must(queue_->Delete(source));
  EXPECT_EQ(Must(SubmitFrom(source)).case_().initial().from().digest(), "checkpoint 11");
  EXPECT_TRUE(IsUsed("checkpoint 11"));
  EXPECT_FALSE(IsUsed("fields/10.vti"));
}

TEST_F(JobControlTest, DeletesJobsThatAreNotRunning) {
  const std::string old = Submit(), running = Submit(), queued = Submit(), paused = Submit();
  End(Acquire("a"));
  Must(queue_->Pause(paused));
  Pass(100);
  const v1::Lease lease = Acquire("a");
  EXPECT_THAT(queue_->Delete(running), FailsWith("cancel it"));
  Must(queue_->Delete(queued));
  EXPECT_EQ(Acquire("b").job_id(), "");
  End(lease);
  EXPECT_THAT(Must(queue_->DeleteOlderThan(std::chrono::seconds(50))), testing::ElementsAre(old));
  EXPECT_EQ(Must(queue_->List({})).jobs_size(), 2);
  EXPECT_EQ(Must(queue_->Count(Summary::SUCCEEDED)), 1);
}

}  // namespace
}  // namespace cumulo
