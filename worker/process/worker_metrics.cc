#include "worker/process/worker_metrics.h"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/registry.h>

namespace cumulo {

std::vector<prometheus::MetricFamily> WorkerMetrics::Collect() const {
  prometheus::Registry registry;
  const auto counters = [&](const char* name, const char* help) -> auto& {
    return prometheus::BuildCounter().Name(name).Help(help).Register(registry);
  };
  const auto gauge = [&](const char* name, const char* help, double value) {
    prometheus::BuildGauge().Name(name).Help(help).Register(registry).Add({}).Set(value);
  };

  auto& seconds = counters("cumulo_kernel_seconds_total", "Time spent in each kernel.");
  auto& launches = counters("cumulo_kernel_launches_total", "Launches of each kernel.");
  auto& bytes = counters("cumulo_kernel_bytes_total", "Bytes that each kernel had to move.");
  for (const auto& [kernel, time] : device_.kernel_times()) {
    seconds.Add({{"kernel", kernel}}).Increment(time.seconds);
    launches.Add({{"kernel", kernel}}).Increment(static_cast<double>(time.launches));
    bytes.Add({{"kernel", kernel}}).Increment(static_cast<double>(time.bytes));
  }

  auto& phases = counters("cumulo_phase_seconds_total", "The worker's time in each phase.");
  const Activity::Totals totals = activity_.totals();
  for (size_t phase = 0; phase < totals.size(); ++phase) {
    phases.Add({{"phase", kPhaseNames[phase]}}).Increment(totals[phase].count());
  }

  gauge("cumulo_mlups", "The running job's million fluid-cell updates a second.",
        activity_.mlups());
  gauge("cumulo_device_memory_used_bytes", "Device memory that the running job holds.",
        static_cast<double>(device_.held_bytes()));
  gauge("cumulo_device_memory_usable_bytes", "Device memory that was free when the worker started.",
        static_cast<double>(usable_bytes_));
  return registry.Collect();
}

}  // namespace cumulo
