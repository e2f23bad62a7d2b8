#include "worker/solver/blocks.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

namespace cumulo {

namespace {

// The cells of `box` that lie in `bounds`, whose stride is 1.
CellBox Clipped(CellBox box, const CellBox& bounds) {
  for (int axis = 0; axis < 3; ++axis) {
    const auto count_before = [&](int cell) {
      return std::clamp((cell - box.first[axis] + box.stride - 1) / box.stride, 0, box.size[axis]);
    };
    const int skipped = count_before(bounds.first[axis]);
    box.size[axis] = count_before(bounds.first[axis] + bounds.size[axis]) - skipped;
    box.first[axis] += skipped * box.stride;
  }
  return box;
}

}  // namespace

std::vector<Block> ListBlocks(const v1::Case& spec, const Territories& levels,
                              const Cutout& cutout) {
  std::vector<Block> blocks;
  for (const auto& level : levels) {
    const Lattice whole = Refined(spec, levels[0]->lattice, level->lattice.level);
    View view = ViewOf(cutout, whole);
    for (int axis = 0; axis < 3; ++axis) {
      view.box.first[axis] += whole.offset[axis] - level->lattice.offset[axis];
    }
    for (const CellBox& box : BoxesAround(*level)) {
      const CellBox part = Clipped(view.box, box);
      if (part.cells() > 0) blocks.push_back({whole.level, {part, view.flat}});
    }
  }
  return blocks;
}

FinerCells CountFinerCells(const v1::Case& spec, const Territories& levels) {
  return [&](const Cutout& cutout) {
    double cells = 0;
    for (const Block& block : ListBlocks(spec, levels, cutout)) {
      if (block.level > 0) cells += static_cast<double>(block.view.box.cells());
    }
    return cells;
  };
}

Sampling::Sampling(const Raster& raster, const Territory& level) : level_(level) {
  const Lattice& lattice = level.lattice;
  const int finer = lattice.level - raster.lattice.level;
  box_.stride = finer >= 0 ? raster.box.stride << finer : 1;
  for (int axis = 0; axis < 3; ++axis) {
    for (int i = 0; i < raster.box.size[axis]; ++i) {
      const int own = raster.box.first[axis] + i * raster.box.stride + raster.lattice.offset[axis];
      const double center = axis < lattice.dimensions ? std::ldexp(own + 0.5, finer) : 0;
      int cell = static_cast<int>(std::floor(center)) - lattice.offset[axis];
      // Finer cells may lie between the level's and a face.
      if (finer < 0) cell = std::clamp(cell, 0, lattice.size[axis] - 1);
      const bool inside = cell >= 0 && cell < lattice.size[axis];
      if (inside && box_.size[axis] == 0) box_.first[axis] = cell;
      places_[axis].push_back(inside ? (cell - box_.first[axis]) / box_.stride : -1);
      if (inside) box_.size[axis] = places_[axis].back() + 1;
    }
  }
}

void Sampling::ForEachOwned(const std::function<void(int64_t, int64_t)>& visit) const {
  const std::vector<int>&xs = places_[0], &ys = places_[1], &zs = places_[2];
  tbb::parallel_for(int64_t{0}, std::ssize(ys) * std::ssize(zs), [&](int64_t row) {
    const int y = ys[row % std::ssize(ys)], z = zs[row / std::ssize(ys)];
    for (int64_t i = 0; y >= 0 && z >= 0 && i < std::ssize(xs); ++i) {
      const int64_t own = (int64_t{z} * box_.size[1] + y) * box_.size[0] + xs[i];
      if (xs[i] >= 0 && level_.owned.Has(box_.CellAt(own))) visit(row * std::ssize(xs) + i, own);
    }
  });
}

}  // namespace cumulo
