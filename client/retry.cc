#include "client/retry.h"

#include <chrono>

#include "common/service/sleep.h"

namespace cumulo {
namespace {

constexpr std::chrono::milliseconds kBetweenTries(200);
constexpr std::chrono::minutes kPatience(1);

}  // namespace

bool IsDropped(const absl::Status& status, const Client& client) {
  // A server that shuts down cancels calls.
  return (absl::IsUnavailable(status) || absl::IsCancelled(status)) &&
         !client.stop().stop_requested();
}

absl::Status Retry(const Client& client, absl::FunctionRef<absl::Status()> calls,
                   absl::FunctionRef<void(const std::string&)> say) {
  absl::Status status = calls();
  const auto deadline = std::chrono::steady_clock::now() + kPatience;
  for (int tries = 0; IsDropped(status, client) && std::chrono::steady_clock::now() < deadline;
       ++tries) {
    if (tries == 1) say("Lost the server at " + client.address() + "; waiting for it");
    if (!Sleep(kBetweenTries, client.stop())) break;
    status = calls();
  }
  return status;
}

absl::StatusOr<v1::Job> GetPatiently(const Client& client, const std::string& id,
                                     absl::FunctionRef<void(const std::string&)> say) {
  absl::StatusOr<v1::Job> job;
  const auto get = [&] { return (job = client.Get(id)).status(); };
  CUMULO_RETURN_IF_ERROR(Retry(client, get, say));
  return job;
}

}  // namespace cumulo
