#pragma once

#include <prometheus/collectable.h>
#include <prometheus/counter.h>
#include <prometheus/family.h>
#include <prometheus/gauge.h>
#include <prometheus/registry.h>

#include <vector>

#include "server/queue/job_queue.h"

namespace cumulo {

// The server's Prometheus metrics.
class JobMetrics : public prometheus::Collectable {
 public:
  explicit JobMetrics(JobQueue& queue);

  // Counts a job that has just entered its state.
  void Count(const v1::Summary& job);

  std::vector<prometheus::MetricFamily> Collect() const override;

 private:
  JobQueue& queue_;
  prometheus::Registry registry_;
  prometheus::Counter& submitted_;
  prometheus::Counter& requeued_;
  prometheus::Family<prometheus::Counter>& finished_;
  prometheus::Family<prometheus::Gauge>& unfinished_;
};

}  // namespace cumulo
