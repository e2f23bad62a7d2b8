#pragma once

#include <deque>
#include <functional>
#include <vector>

#include "common/plan/output_plan.h"
#include "worker/kernels/buffer.h"
#include "worker/output/image.h"
#include "worker/solver/blocks.h"
#include "worker/solver/setup.h"

namespace cumulo {

// The owned fluid cells of a block, x fastest, whatever the device's bricks.
class CellList {
 public:
  CellList(Device& device, const Setup& setup, const Block& block);

  int level() const { return block_.level; }

  int64_t size() const { return row_starts_.back(); }
  // Padded with id 0 to whole tiles.
  const Buffer<CellId>& ids() const { return ids_; }
  const CellBox& box() const { return block_.view.box; }

  // The block's image with its solids marked, and no arrays.
  Image MakeImage() const;
  // Calls visit(number in the list, number in the image) for each, in parallel.
  void ForEach(const std::function<void(int64_t, int64_t)>& visit) const;

 private:
  template <class F>
  void ForEachInRow(int64_t row, const F& visit) const;

  const Setup& setup_;
  Block block_;
  // The number of cells before each row along x, and of them all.
  std::vector<int64_t> row_starts_;
  Buffer<CellId> ids_;
};

// One for each block of `output.means`.
using CellLists = std::deque<CellList>;

// It tells those of the same grid apart.
std::string Describe(const CellLists& lists);

}  // namespace cumulo
