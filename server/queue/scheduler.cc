#include "server/queue/scheduler.h"

#include <algorithm>
#include <utility>

namespace cumulo {
namespace {

using Order = JobTables::Order;

// A job that has let this many go before it has the next turn.
constexpr int kMostPasses = 4;
// Until jobs have waited this long, priority and age alone decide.
constexpr double kSmallPatienceSeconds = 60;
constexpr double kOldestPatienceSeconds = 600;
// A job is small beside one with this many times its work.
constexpr double kSmallRatio = 10;

// A CPU worker leaves to an idle GPU all that it can take.
Offer OfferOf(const v1::Worker& worker, const Workers& connected) {
  Offer offer{worker.kind(), worker.memory_bytes()};
  if (worker.kind() != v1::DEVICE_KIND_CPU) return offer;
  for (const v1::WorkerStatus& other : connected) {
    if (other.worker().kind() == v1::DEVICE_KIND_CUDA && other.job_id().empty()) {
      offer.leaves_bytes = std::max(offer.leaves_bytes, other.worker().memory_bytes());
    }
  }
  return offer;
}

JobRecord Pick(const JobRecord& first, const JobRecord& smallest, const JobRecord& oldest,
               WallTime now) {
  if (oldest.passed_over() >= kMostPasses &&
      SecondsSince(oldest.queued_at(), now) >= kOldestPatienceSeconds) {
    return oldest;
  }
  const bool overtakes = first.passed_over() < kMostPasses &&
                         kSmallRatio * smallest.need().work() < first.need().work() &&
                         SecondsSince(smallest.queued_at(), now) >= kSmallPatienceSeconds;
  return overtakes ? smallest : first;
}

}  // namespace

absl::StatusOr<Choice> ChooseJob(JobTables& tables, const v1::Worker& worker,
                                 const Workers& connected, WallTime now) {
  const Offer offer = OfferOf(worker, connected);
  CUMULO_ASSIGN_OR_RETURN(auto first, tables.FirstQueued(offer, Order::kPriorityThenAge));
  // A check is too brief to count as a turn.
  if (!first || first->job().options().check_only()) return Choice{std::move(first), {}};
  CUMULO_ASSIGN_OR_RETURN(const auto smallest, tables.FirstQueued(offer, Order::kPriorityThenWork));
  CUMULO_ASSIGN_OR_RETURN(const auto oldest, tables.FirstQueued(offer, Order::kAge));
  Choice choice{Pick(*first, *smallest, *oldest, now), {}};
  const int64_t chosen = choice.job->number();
  if (first->number() != chosen) choice.passed_over.push_back(*first);
  if (oldest->number() != chosen && oldest->number() != first->number()) {
    choice.passed_over.push_back(*oldest);
  }
  return choice;
}

}  // namespace cumulo
