#include <random>
#include <thread>

#include "tests/server/queue_fixture.h"

namespace cumulo {
namespace {

using v1::Summary;

constexpr int kSteps = 8;

// A worker whose job is to count to kSteps, with a file for each step.
class CountingWorker {
 public:
  CountingWorker(std::string id, unsigned seed) : id_(std::move(id)), random_(seed) {}

  void Act(JobQueue& queue) {
    Report report = MakeReport(lease_, ++number_);
    if (lease_.attempt() == 0) {
      const v1::AcquireLeaseResponse job = Must(queue.Acquire(MakeWorker(id_)));
      if (!job.has_lease()) return;
      lease_ = job.lease();
      stop_ = false;
      report = MakeReport(lease_, number_ = 1);
      const int damaged = OneIn(4) ? 1 : 0;
      if (damaged < job.checkpoints_size()) *report.mutable_origin() = job.checkpoints(damaged);
      step_ = report.mutable_origin()->step();
    }
    if (step_ < kSteps) Step(report);
    if (stop_ || OneIn(20)) report.set_outcome(Report::OUTCOME_GIVEN_BACK);
    if (step_ == kSteps) report.set_outcome(Report::OUTCOME_SUCCEEDED);
    // As when an answer is lost.
    if (OneIn(5)) queue.Report(report).IgnoreError();
    const absl::StatusOr<v1::ReportResponse> answer = queue.Report(report);
    EXPECT_TRUE(answer.ok() || absl::IsAborted(answer.status())) << answer.status();
    stop_ = answer.ok() && answer->stop() != v1::ReportResponse::STOP_UNSPECIFIED;
    if (!answer.ok() || report.outcome() != Report::OUTCOME_UNSPECIFIED) lease_.Clear();
  }

 private:
  bool OneIn(unsigned times) { return random_() % times == 0; }

  void Step(Report& report) {
    report.add_samples()->set_step(++step_);
    report.add_files()->set_name(absl::StrCat(step_));
    if (!OneIn(3)) return;
    report.mutable_checkpoint()->set_step(step_);
    report.mutable_checkpoint()->set_digest(absl::StrCat(step_));
  }

  std::string id_;
  std::mt19937 random_;
  v1::Lease lease_;
  int number_ = 0;
  int64_t step_ = 0;
  bool stop_ = false;
};

class QueueStressTest : public QueueFixture {
 protected:
  // Stops or resumes a job at random. Refusals are part of the game.
  void Meddle(const std::string& id, unsigned dice) {
    if (dice % 2 == 0) (dice % 4 == 0 ? queue_->Pause(id) : queue_->Cancel(id)).IgnoreError();
    if (dice % 2 == 1) Resume(id).IgnoreError();
  }

  bool AllSucceeded(const std::vector<std::string>& ids) {
    return Must(queue_->Count(Summary::SUCCEEDED)) == std::ssize(ids);
  }

  void ExpectEachRanOnce(const std::vector<std::string>& ids) {
    for (const std::string& id : ids) {
      const LogPage log = Must(queue_->ReadLog(id, 0));
      int64_t sequence = 0, step = 0, successes = 0;
      for (const v1::Event& event : log.batch.events()) {
        EXPECT_EQ(event.sequence(), ++sequence);
        if (event.has_sample()) {
          EXPECT_EQ(event.sample().step(), ++step);
        }
        successes += event.state() == Summary::SUCCEEDED;
      }
      EXPECT_EQ(step, kSteps);
      EXPECT_EQ(successes, 1);
      EXPECT_EQ(JobOf(id).files_size(), kSteps);
    }
  }
};

TEST_F(QueueStressTest, EachJobEndsOnceUnderKillsFreezesAndRestarts) {
  std::mt19937 random(3);
  std::vector<std::string> ids(200);
  for (std::string& id : ids) id = Submit("", static_cast<int>(random() % 3));
  std::vector<CountingWorker> workers;
  const auto new_worker = [&] { return CountingWorker(absl::StrCat(random()), random()); };
  while (workers.size() < 4) workers.push_back(new_worker());
  for (int turn = 0; !AllSucceeded(ids); ++turn) {
    ASSERT_LT(turn, 100'000);
    const unsigned dice = random() % 200;
    CountingWorker& worker = workers[random() % workers.size()];
    worker.Act(*queue_);
    if (dice == 0) Restart();
    if (dice == 1) Pass(40);
    if (dice % 20 == 2) worker = new_worker();
    if (dice % 10 == 3) Meddle(ids[random() % ids.size()], random());
    if (turn % 1000 != 999) continue;
    for (const std::string& id : ids) Resume(id).IgnoreError();
  }
  ExpectEachRanOnce(ids);
}

TEST_F(QueueStressTest, EachJobEndsOnceAmongThreads) {
  std::vector<std::string> ids(60);
  std::vector<std::jthread> threads;
  const auto repeat = [&](auto act) {
    threads.emplace_back([act](const std::stop_token& stop) mutable {
      for (; !stop.stop_requested(); std::this_thread::yield()) act();
    });
  };
  for (int i = 0; i < 4; ++i) {
    repeat([this, worker = CountingWorker(absl::StrCat(i), i)]() mutable { worker.Act(*queue_); });
  }
  repeat([this] {
    Must(queue_->ExpireLeases());
    Must(queue_->List({}));
    Must(data_->CollectBlobs(std::chrono::hours(1)));
    queue_->ConnectedWorkers();
  });
  {
    std::vector<std::jthread> users;
    users.reserve(6);
    for (int user = 0; user < 6; ++user) {
      users.emplace_back([&, user] {
        std::mt19937 random(user);
        for (size_t i = user; i < ids.size(); i += 6) {
          ids[i] = Submit();
          Notifier::Subscription news = queue_->WatchLog(ids[i]);
          for (int times = 0; times < 3; ++times) Meddle(ids[i], random());
          while (StateOf(ids[i]) != Summary::SUCCEEDED) {
            Resume(ids[i]).IgnoreError();
            news.Wait(std::chrono::milliseconds(100));
          }
        }
      });
    }
  }
  threads.clear();
  ExpectEachRanOnce(ids);
}

TEST_F(QueueStressTest, CollectionNeverTakesABlobThatWasJustFound) {
  const std::jthread collector([this](const std::stop_token& stop) {
    while (!stop.stop_requested()) Must(data_->CollectBlobs(std::chrono::hours(1)));
  });
  for (int i = 0; i < 500; ++i) {
    const std::string digest = DigestOf(absl::StrCat(i));
    const std::filesystem::path old = folder_.Write("old", "");
    std::filesystem::last_write_time(
        old, std::filesystem::file_time_type::clock::now() - std::chrono::hours(2));
    std::filesystem::rename(old, folder_.path() / "blobs" / digest);
    std::this_thread::yield();
    if (!Must(data_->blobs.Find(digest))) continue;
    std::this_thread::yield();
    EXPECT_TRUE(std::filesystem::remove(folder_.path() / "blobs" / digest));
  }
}

}  // namespace
}  // namespace cumulo
