#include "worker/process/kernel_metrics.h"

#include <prometheus/counter.h>
#include <prometheus/registry.h>

namespace cumulo {

std::vector<prometheus::MetricFamily> KernelMetrics::Collect() const {
  prometheus::Registry registry;
  auto& seconds = prometheus::BuildCounter()
                      .Name("cumulo_kernel_seconds_total")
                      .Help("Time spent in each kernel.")
                      .Register(registry);
  auto& launches = prometheus::BuildCounter()
                       .Name("cumulo_kernel_launches_total")
                       .Help("Launches of each kernel.")
                       .Register(registry);
  for (const auto& [kernel, time] : read_()) {
    seconds.Add({{"kernel", kernel}}).Increment(time.seconds);
    launches.Add({{"kernel", kernel}}).Increment(static_cast<double>(time.launches));
  }
  return registry.Collect();
}

}  // namespace cumulo
