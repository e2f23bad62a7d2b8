#pragma once

#include <absl/status/status.h>
#include <prometheus/counter.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>

#include <chrono>

#include "server/rpc/methods.h"

namespace cumulo {

// The rate and latency of RPCs. No label holds a caller's text. Safe to use from several threads.
class RpcMetrics {
 public:
  RpcMetrics();

  void Count(const Method& method, absl::StatusCode code);
  void Time(const Method& method, std::chrono::duration<double> taken);

  const prometheus::Collectable& registry() const { return registry_; }

 private:
  prometheus::Registry registry_;
  prometheus::Family<prometheus::Counter>& calls_;
  prometheus::Family<prometheus::Histogram>& seconds_;
};

}  // namespace cumulo
