#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "worker/kernels/cuda/handles.h"
#include "worker/kernels/timers.h"

namespace cumulo {

// Times GPU kernels with events. A pair of events costs microseconds, so short kernels and replayed
// ones are timed on a sample of their launches, and the others count as the next sample does.
class SampledTimers {
 public:
  // Notes launches that are not timed.
  void Count(const std::string& kernel, const KernelTime& work);
  // Notes a launch, and tells whether to bracket it with Start and Stop.
  bool CountAndChoose(const std::string& kernel, int64_t bytes);
  void Start(const std::string& kernel, cudaStream_t stream);
  void Stop(cudaStream_t stream);
  // Accounts for every launch so far, and forgets their speed. The GPU must be idle.
  void Settle();

  KernelTimes totals() const { return timers_.totals(); }

 private:
  struct Estimate {
    int64_t untimed_launches = 0;
    // Of one launch; 0 until it is known.
    double seconds = 0;
    bool awaited = false;
  };
  struct Timing {
    std::string kernel;
    int64_t launches;
    Event start, stop;
  };

  void CollectFinished();
  Event TakeEvent();

  KernelTimers timers_;
  std::map<std::string, Estimate> estimates_;
  std::deque<Timing> running_;
  std::vector<Event> spare_events_;
};

}  // namespace cumulo
