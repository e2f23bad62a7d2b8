#pragma once

#include <memory>
#include <string>

#include "worker/grid/grid.h"
#include "worker/solver/checkpoint_file.h"

namespace cumulo {

// A number of words for each cell of a grid, on the host, in order of cell id. Copies share them.
//
// A checkpoint holds those of the fluid cells in the lattice's own order, x fastest, so that it
// suits any device's bricks.
class CellWords {
 public:
  // All zeros.
  CellWords(std::shared_ptr<const Grid> grid, int words);

  int64_t cells() const { return grid_->slots() * grid_->shape().cells(); }
  float* At(int64_t cell) const { return values_.get() + cell * words_; }

  void Save(const std::string& name, CheckpointWriter& writer) const;
  absl::Status Load(const std::string& name, const CheckpointReader& reader);

 private:
  uint64_t saved_bytes() const { return grid_->fluid_cells() * words_ * sizeof(float); }

  std::shared_ptr<const Grid> grid_;
  int words_;
  std::shared_ptr<float> values_;
};

// One bit for each cell of the lattice, x fastest, which is set for fluid.
std::string FluidBits(const Grid& grid);

}  // namespace cumulo
