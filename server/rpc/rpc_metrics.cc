#include "server/rpc/rpc_metrics.h"

#include <absl/strings/ascii.h>

namespace cumulo {

RpcMetrics::RpcMetrics()
    : calls_(prometheus::BuildCounter()
                 .Name("cumulo_rpc_calls_total")
                 .Help("Calls that have ended, by method and status code.")
                 .Register(registry_)),
      seconds_(prometheus::BuildHistogram()
                   .Name("cumulo_rpc_duration_seconds")
                   .Help("Time from the start of a call that was let in to its end.")
                   .Register(registry_)) {}

void RpcMetrics::Count(const Method& method, absl::StatusCode code) {
  const std::string outcome = absl::AsciiStrToLower(absl::StatusCodeToString(code));
  calls_.Add({{"method", method.name()}, {"code", outcome}}).Increment();
}

void RpcMetrics::Time(const Method& method, std::chrono::duration<double> taken) {
  static const prometheus::Histogram::BucketBoundaries bounds = {
      0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30};
  seconds_.Add({{"method", method.name()}}, bounds).Observe(taken.count());
}

}  // namespace cumulo
