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
  // Likewise for a file of another kind, as in ResultFolder::WriteLater.
  absl::Status Add(double time, const char* extension, size_t held_bytes,
                   std::function<absl::Status(const std::filesystem::path&)> write);

  const std::string& name() const { return name_; }
  bool Reaches(double time) const { return !times_.empty() && times_.back() >= time; }

  // Of the fields so far. A resumed run starts with those of the run before.
  const std::vector<double>& times() const { return times_; }
  void Resume(std::vector<double> times) { times_ = std::move(times); }

 private:
  // What writes the index as it is now.
  std::function<absl::Status()> Indexer(const char* extension) const;
  ResultFolder& folder_;
  std::string name_;
  std::vector<double> times_;
};

}  // namespace cumulo
