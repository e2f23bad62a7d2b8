#pragma once

#include <prometheus/collectable.h>
#include <prometheus/counter.h>
#include <prometheus/family.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>

#include <map>
#include <vector>

#include "server/queue/job_queue.h"
#include "server/store/blob_store.h"

namespace cumulo {

// The server's Prometheus metrics.
class JobMetrics : public prometheus::Collectable {
 public:
  JobMetrics(JobQueue& queue, const BlobStore& blobs);

  void Count(Milestone milestone, const JobRecord& record);

  std::vector<prometheus::MetricFamily> Collect() const override;

 private:
  JobQueue& queue_;
  const BlobStore& blobs_;
  prometheus::Registry registry_;
  prometheus::Family<prometheus::Counter>& finished_;
  prometheus::Family<prometheus::Counter>& failed_;
  prometheus::Histogram& waits_;
  std::map<Milestone, prometheus::Counter*> counters_;
};

}  // namespace cumulo
