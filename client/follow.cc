#include "client/follow.h"

#include <absl/time/clock.h>

#include "client/terminal/progress.h"

namespace cumulo {
namespace {

constexpr absl::Duration kBetweenTries = absl::Milliseconds(200);
// Long enough for a server to restart.
constexpr absl::Duration kPatience = absl::Minutes(1);

// Whether a call failed only because its connection did. A server that shuts down cancels calls.
bool IsDropped(const absl::Status& status, const Client& client) {
  return (absl::IsUnavailable(status) || absl::IsCancelled(status)) &&
         !client.stop().stop_requested();
}

absl::Status AwaitServer(const Client& client, const std::string& id, ProgressDisplay& display) {
  const absl::Time deadline = absl::Now() + kPatience;
  for (int tries = 0;; ++tries) {
    absl::SleepFor(kBetweenTries);
    absl::Status status = client.Get(id).status();
    if (!IsDropped(status, client) || absl::Now() > deadline) return status;
    if (tries == 0) display.Note("Lost the server at " + client.address() + "; waiting for it");
  }
}

}  // namespace

absl::StatusOr<v1::Job> Follow(const Client& client, const std::string& id) {
  ProgressDisplay display;
  int64_t sequence = 0;
  while (true) {
    const absl::Status stream = client.Watch(id, sequence, [&](const v1::Event& event) {
      sequence = event.sequence();
      display.Show(event, absl::Now());
    });
    absl::StatusOr<v1::Job> job = stream.ok() ? client.Get(id) : stream;
    if (job.ok() && job->has_end_time()) {
      for (const v1::Warning& warning : job->summary().warnings()) display.Warn(warning);
      return job;
    }
    if (!job.ok() && !IsDropped(job.status(), client)) return job;
    CUMULO_RETURN_IF_ERROR(AwaitServer(client, id, display));
  }
}

}  // namespace cumulo
