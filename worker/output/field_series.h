#pragma once

#include <future>
#include <string>
#include <vector>

#include "common/status.h"
#include "worker/output/field.h"
#include "worker/output/result_folder.h"

namespace cumulo {

// fields.pvd and its fields/NNNN.vti, for ParaView. The index only ever names whole files. After a
// failure nothing more is written, and each later call reports it.
class FieldSeries {
 public:
  explicit FieldSeries(ResultFolder& folder) : folder_(folder) {}

  // Waits for the field before, and starts to write this one on another thread.
  absl::Status Add(Field field);
  // Waits for the field that is being written, and adds it to the index.
  absl::Status Wait();
  // The same, if that takes no waiting.
  void Poll();

  // Of the fields so far. A resumed run starts with those of the run before.
  const std::vector<double>& times() const { return times_; }
  void Resume(std::vector<double> times) { times_ = std::move(times); }

 private:
  ResultFolder& folder_;
  std::vector<double> times_;
  std::future<absl::Status> writing_;
  absl::Status status_;
};

}  // namespace cumulo
