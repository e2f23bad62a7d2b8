#pragma once

#include <prometheus/collectable.h>
#include <prometheus/metric_family.h>

#include <vector>

#include "worker/kernels/device.h"
#include "worker/process/activity.h"

namespace cumulo {

// The worker's Prometheus metrics. They are read at each scrape, and cost nothing in between.
class WorkerMetrics : public prometheus::Collectable {
 public:
  // The device must be idle.
  WorkerMetrics(const Device& device, const Activity& activity)
      : device_(device), activity_(activity), usable_bytes_(device.FreeBytes()) {}

  std::vector<prometheus::MetricFamily> Collect() const override;

 private:
  const Device& device_;
  const Activity& activity_;
  const size_t usable_bytes_;
};

}  // namespace cumulo
