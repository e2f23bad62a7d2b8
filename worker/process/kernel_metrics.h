#pragma once

#include <prometheus/collectable.h>
#include <prometheus/metric_family.h>

#include <functional>
#include <utility>
#include <vector>

#include "worker/kernels/device.h"

namespace cumulo {

// A device's kernel timers as Prometheus counters. They are read at each scrape, and cost nothing
// in between.
class KernelMetrics : public prometheus::Collectable {
 public:
  explicit KernelMetrics(std::function<KernelTimes()> read) : read_(std::move(read)) {}

  std::vector<prometheus::MetricFamily> Collect() const override;

 private:
  std::function<KernelTimes()> read_;
};

}  // namespace cumulo
