#pragma once

#include <string>
#include <vector>

#include "common/status.h"
#include "worker/output/image.h"
#include "worker/output/result_folder.h"

namespace cumulo {

// NAME.pvd and its NAME/NNNN.vti or, on a grid with levels, NAME/NNNN.vtm, for ParaView. The index
// only ever names whole files.
class FieldSeries {
 public:
  FieldSeries(ResultFolder& folder, std::string name) : folder_(folder), name_(std::move(name)) {}

  // Starts to write a field on another thread.
  absl::Status Add(double time, std::vector<Image> blocks);

  // Of the fields so far. A resumed run starts with those of the run before.
  const std::vector<double>& times() const { return times_; }
  void Resume(std::vector<double> times) { times_ = std::move(times); }

 private:
  ResultFolder& folder_;
  std::string name_;
  std::vector<double> times_;
};

}  // namespace cumulo
