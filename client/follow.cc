#include "client/follow.h"

#include <absl/time/clock.h>

#include <atomic>
#include <chrono>
#include <mutex>
#include <thread>

#include "client/retry.h"
#include "client/terminal/progress.h"
#include "client/terminal/text.h"
#include "common/service/sleep.h"

namespace cumulo {
namespace {

constexpr std::chrono::milliseconds kBetweenQuestions(500);
constexpr std::chrono::milliseconds kBetweenChecks(20);

// A job's log, on the terminal.
class Follower {
 public:
  Follower(const Client& client, const std::string& id)
      : client_(client), id_(id), asker_([this](const std::stop_token& stop) { AskWhy(stop); }) {}

  absl::StatusOr<v1::Job> Run() {
    const auto note = [this](const std::string& text) {
      const std::scoped_lock lock(mutex_);
      display_.Note(text);
    };
    while (true) {
      absl::Status stream =
          client_.Watch(id_, sequence_, [this](const v1::Event& event) { Show(event); });
      if (!stream.ok() && !IsDropped(stream, client_)) return stream;
      CUMULO_ASSIGN_OR_RETURN(v1::Job job, GetPatiently(client_, id_, note));
      if (!stream.ok() || !job.has_end_time()) {
        Sleep(kBetweenChecks, client_.stop());
        continue;
      }
      const std::scoped_lock lock(mutex_);
      for (const v1::Warning& warning : job.summary().warnings()) display_.Warn(warning);
      return job;
    }
  }

 private:
  void Show(const v1::Event& event) {
    sequence_ = event.sequence();
    if (event.has_state()) running_ = event.state() == v1::Summary::RUNNING;
    const std::scoped_lock lock(mutex_);
    display_.Show(event, absl::Now());
  }

  // The log does not hold why a job waits, which changes as other jobs and workers come and go.
  void AskWhy(const std::stop_token& stop) {
    while (Sleep(kBetweenQuestions, stop)) {
      if (running_) continue;
      const absl::StatusOr<v1::Job> job = client_.Until(stop).Get(id_);
      const std::scoped_lock lock(mutex_);
      if (job.ok() && !running_) display_.ShowWait(*job);
    }
  }

  const Client& client_;
  const std::string& id_;
  int64_t sequence_ = 0;
  std::atomic<bool> running_ = false;
  std::mutex mutex_;
  ProgressDisplay display_;
  std::jthread asker_;
};

}  // namespace

absl::StatusOr<v1::Job> Follow(const Client& client, const std::string& id) {
  return Follower(client, id).Run();
}

absl::StatusOr<v1::Job> AwaitStop(const Client& client, v1::Job job) {
  const std::string id = job.summary().id();
  while (job.summary().state() == v1::Summary::RUNNING &&
         job.next_state() != v1::Summary::STATE_UNSPECIFIED) {
    Sleep(kBetweenChecks, client.stop());
    CUMULO_ASSIGN_OR_RETURN(job, GetPatiently(client, id, Say));
  }
  return job;
}

void Discard(const Client& client, const std::string& id) {
  const Client unstoppable = client.Until({});
  if (!unstoppable.Delete(id).ok()) unstoppable.Cancel(id).IgnoreError();
}

}  // namespace cumulo
