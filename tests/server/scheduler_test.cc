#include "server/queue/need.h"
#include "tests/server/queue_fixture.h"
#include "tests/server/requests.h"

namespace cumulo {
namespace {

using testing::HasSubstr;
using v1::Summary;

constexpr auto kCuda = v1::DEVICE_KIND_CUDA;

Need Needs(double bytes, double work = 1, v1::DeviceKind device = v1::DEVICE_KIND_UNSPECIFIED) {
  Need need;
  need.set_device(device);
  need.set_least_bytes(static_cast<int64_t>(bytes));
  need.set_ample_bytes(need.least_bytes());
  need.set_work(work);
  need.set_cell_size(0.1);
  need.set_dimensions(3);
  return need;
}

class SchedulerTest : public QueueFixture {
 protected:
  // How many jobs go before `id` while a rival arrives for each turn. A turn takes two minutes.
  int TurnsBefore(const std::string& id, int rival_priority, const Need& rival) {
    for (int turn = 0; turn < 100; ++turn) {
      Submit("", rival_priority, rival);
      Pass(120);
      const v1::Lease lease = Acquire(small_);
      End(lease);
      if (lease.job_id() == id) return turn;
    }
    return 100;
  }

  const v1::Worker small_ = MakeWorker("small", 1e9);
  const v1::Worker large_ = MakeWorker("large", 80e9, kCuda);
};

TEST_F(SchedulerTest, AJobWaitsForItsDeviceAndBlocksNoOther) {
  const std::string gpu = Submit("", 9, Needs(0, 1, kCuda)), any = Submit();
  EXPECT_EQ(JobOf(any).wait_reason(), "no worker is connected");
  EXPECT_EQ(Acquire(small_).job_id(), any);
  EXPECT_EQ(JobOf(gpu).wait_reason(), "no GPU worker is connected");
  EXPECT_EQ(Acquire(large_).job_id(), gpu);
}

TEST_F(SchedulerTest, AnIdleGpuIsPreferred) {
  Acquire(large_);
  const std::string first = Submit(), second = Submit();
  EXPECT_EQ(Acquire(small_).job_id(), "");
  EXPECT_EQ(Acquire(large_).job_id(), first);
  EXPECT_EQ(Acquire(small_).job_id(), second);
}

TEST_F(SchedulerTest, AJobTooLargeForAllFailsWithACellSizeThatFits) {
  v1::SubmitJobRequest request = SmallJob();
  const auto submit = [&](double cell_size) {
    request.mutable_case_()->mutable_domain()->set_cell_size(cell_size);
    return Submit(request, Must(NeedOf(request.case_(), {})));
  };
  const std::string early = submit(0.002);
  EXPECT_EQ(Acquire(small_).job_id(), "");
  EXPECT_EQ(SummaryOf(early).error().code(), v1::Error::OUT_OF_MEMORY);
  const std::string message = SummaryOf(submit(0.002)).error().message();
  EXPECT_THAT(message, HasSubstr("cell_size of 0.0045 m would fit"));
  EXPECT_EQ(StateOf(submit(1. / 222)), Summary::QUEUED);
  Acquire(small_);
  Acquire(large_);
  Must(Resume(early));
  EXPECT_EQ(Acquire(large_).job_id(), early);
}

TEST_F(SchedulerTest, AJobWaitsADayForALargeWorkerThatHasLeft) {
  Acquire(large_);
  now_ += std::chrono::days(3);
  Restart();
  Acquire(small_);
  const std::string id = Submit("", 0, Needs(8e9));
  EXPECT_EQ(Acquire(small_).job_id(), "");
  EXPECT_THAT(JobOf(id).wait_reason(), HasSubstr("largest connected worker has 1 GB"));
  now_ += std::chrono::days(1);
  Pass(1);
  Acquire(small_);
  EXPECT_EQ(StateOf(id), Summary::FAILED);
}

TEST_F(SchedulerTest, AGridFoundTooLargeGoesToALargerWorker) {
  Acquire(large_);
  queue_->Leave(large_.id());
  const std::string id = Submit("", 0, Needs(0));
  const auto refuse = [&](const v1::Worker& worker, double bytes) {
    Report report = MakeReport(Acquire(worker), 1, {}, Report::OUTCOME_TOO_LARGE);
    report.set_needed_bytes(static_cast<int64_t>(bytes));
    Send(report);
  };
  refuse(small_, 0.9e9);
  EXPECT_EQ(Acquire(small_).job_id(), "");
  refuse(large_, 100e9);
  EXPECT_THAT(SummaryOf(id).error().message(), HasSubstr("needs 100 GB"));
}

TEST_F(SchedulerTest, ACheckGoesFirstOnAnyWorker) {
  Submit("", INT32_MAX);
  v1::SubmitJobRequest request = SmallJob();
  request.mutable_case_()->mutable_domain()->set_cell_size(0.002);
  request.mutable_options()->set_check_only(true);
  request.mutable_options()->set_device(kCuda);
  const std::string check = Submit(request, Must(NeedOf(request.case_(), request.options())));
  EXPECT_EQ(Acquire(small_).job_id(), check);
}

TEST_F(SchedulerTest, ALowPriorityDoesNotStarve) {
  EXPECT_EQ(TurnsBefore(Submit("", -5), 5, Needs(0)), 4);
}

TEST_F(SchedulerTest, ALargeJobDoesNotStarve) {
  EXPECT_EQ(TurnsBefore(Submit("", 0, Needs(0, 1e12)), 0, Needs(0, 1)), 4);
}

TEST_F(SchedulerTest, ASmallJobDoesNotWaitForANightOfLargeOnes) {
  for (int i = 0; i < 50; ++i) Submit("", 0, Needs(0, 1e12));
  EXPECT_EQ(TurnsBefore(Submit("", 0, Needs(0, 1)), 0, Needs(0, 1e12)), 0);
}

}  // namespace
}  // namespace cumulo
