#pragma once

#include "worker/solver/checkpoint.pb.h"
#include "worker/solver/sampler.h"

namespace cumulo {

// Looks at each sample for a flow that has diverged, or has become too fast to trust.
class FlowWatch {
 public:
  explicit FlowWatch(const Setup& setup) : setup_(setup) {}

  // OutOfRange if the flow has diverged.
  absl::Status Inspect(const Reading& reading);
  void AddWarnings(v1::Summary& summary) const;

  // `notes().sound_step()` and `mean_density()` are those of the last sound sample.
  const checkpoint::Watch& notes() const { return notes_; }
  void Restore(const checkpoint::Watch& notes) { notes_ = notes; }

 private:
  const Setup& setup_;
  checkpoint::Watch notes_;
};

}  // namespace cumulo
