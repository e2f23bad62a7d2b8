#pragma once

#include "worker/solver/instruments/cell_list.h"
#include "worker/solver/instruments/instrument.h"
#include "worker/solver/instruments/running_means.h"

namespace cumulo {

// The means and variances of the scalars in a list of cells, if `output.means` asks for them. The
// functions are those of RunningMeans, for each.
class ScalarMeans {
 public:
  // `cells` outlive it.
  ScalarMeans(const Rig& rig, const CellList& cells);

  size_t size() const { return means_.size(); }

  void Restart(int64_t batch_samples);
  void Add();
  void AddArrays(Image& image) const;

  void Save(const std::string& name, CheckpointWriter& writer) const;
  absl::Status Load(const std::string& name, const CheckpointReader& reader);

 private:
  Rig rig_;
  const CellList& cells_;
  std::vector<RunningMeans> means_;
};

}  // namespace cumulo
