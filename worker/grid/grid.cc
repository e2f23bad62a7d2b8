#include "worker/grid/grid.h"

#include <tbb/parallel_for.h>
#include <tbb/parallel_sort.h>

#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>

namespace cumulo {
namespace {

int64_t DivideUp(int64_t a, int64_t b) { return (a + b - 1) / b; }

// Deep runs spend less on their ends, and shallow ones leave less of the device idle.
int ChooseDepth(int planes, int64_t columns, int concurrent_runs) {
  constexpr int kPlanesOfOverhead = 3;
  int best = 1;
  int64_t least = std::numeric_limits<int64_t>::max();
  for (int depth = 1; depth <= std::min(planes, Run::kMaxDepth); ++depth) {
    const int64_t waves = DivideUp(columns * DivideUp(planes, depth), concurrent_runs);
    if (const int64_t cost = waves * (depth + kPlanesOfOverhead); cost < least) {
      least = cost;
      best = depth;
    }
  }
  return best;
}

// Sets the bits from `begin` to `end` of a row.
void SetBits(uint32_t* row, int begin, int end) {
  for (int word = begin / 32; begin < end; ++word, begin = 32 * word) {
    const int count = std::min(end, 32 * (word + 1)) - begin;
    row[word] |= ~0U >> (32 - count) << (begin % 32);
  }
}

}  // namespace

Int3 CountBricks(const Lattice& lattice, BrickShape shape) {
  return {static_cast<int>(DivideUp(lattice.size[0], shape.width)),
          static_cast<int>(DivideUp(lattice.size[1], shape.height)), lattice.size[2]};
}

Grid::Grid(const Solids& solids, BrickShape shape, int concurrent_runs)
    : territory_(solids.territory()),
      lattice_(territory_->lattice),
      shape_(shape),
      concurrent_runs_(concurrent_runs),
      bricks_(CountBricks(lattice_, shape)),
      owned_cells_(territory_->owned.cells() - solids.cells()),
      slot_of_(BrickIndex(0, 0, bricks_[2])),
      corners_(1) {
  const size_t words = static_cast<size_t>(shape.height) * shape.row_words();
  std::vector<uint8_t> wet(slot_of_.size());
  tbb::parallel_for(0, bricks_[1] * bricks_[2], [&](int row) {
    const int y = row % bricks_[1], z = row / bricks_[1];
    for (int line = 0; line < CellsInBrick(1, y); ++line) {
      for (const auto [begin, end] :
           GapsBetween(solids.Row(y * shape.height + line, z), lattice_.size[0])) {
        std::fill(&wet[BrickIndex(begin / shape.width, y, z)],
                  &wet[BrickIndex((end - 1) / shape.width, y, z)] + 1, 1);
      }
    }
  });
  depth_ =
      ChooseDepth(bricks_[2], DivideUp(std::ranges::count(wet, 1), bricks_[2]), concurrent_runs);
  NumberSlots(wet);

  fluid_.resize(slots() * words);
  tbb::parallel_for(int64_t{1}, slots(), [&](int64_t slot) {
    const Int3& corner = corners_[slot];
    FillMask(solids, {corner[0] / shape.width, corner[1] / shape.height, corner[2]},
             std::span(fluid_).subspan(slot * words, words));
  });
  for (const uint32_t word : fluid_) fluid_cells_ += std::popcount(word);
  if (owned_cells_ < fluid_cells_)
    owned_ = FluidWithout(Without(territory_->active, territory_->owned));
}

std::vector<uint32_t> Grid::FluidWithout(const CellSet& cells) const {
  std::vector<uint32_t> mask = fluid_;
  cells.ForEachSpan([&](int y, int z, Span span) {
    for (int x = span.begin; x < span.end; ++x) {
      const MaskBit bit = BitOf(shape_, IdOf({x, y, z}));
      mask[bit.word] &= ~(1U << bit.place);
    }
  });
  return mask;
}

Int3 Grid::CellOf(CellId id) const {
  const Int3& corner = corners_[id / shape_.cells()];
  const int place = static_cast<int>(id % shape_.cells());
  return {corner[0] + place % shape_.width, corner[1] + place / shape_.width, corner[2]};
}

void Grid::SetThinLinks(std::vector<ThinLink> links) {
  thin_links_ = std::move(links);
  tbb::parallel_sort(thin_links_, [](const ThinLink& a, const ThinLink& b) {
    return std::pair(a.id, a.direction) < std::pair(b.id, b.direction);
  });
  first_thin_link_.assign(thin_links_.empty() ? 0 : slots() + 1, 0);
  for (const ThinLink& link : thin_links_) ++first_thin_link_[link.id / shape_.cells() + 1];
  std::partial_sum(first_thin_link_.begin(), first_thin_link_.end(), first_thin_link_.begin());
}

std::span<const ThinLink> Grid::ThinLinksOf(CellId id) const {
  if (thin_links_.empty()) return {};
  const size_t slot = id / shape_.cells();
  return std::ranges::equal_range(thin_links_.begin() + first_thin_link_[slot],
                                  thin_links_.begin() + first_thin_link_[slot + 1], id, {},
                                  &ThinLink::id);
}

// The brick may be one step outside.
int Grid::SlotAt(Int3 brick) const {
  for (int axis = 0; axis < 3; ++axis) {
    if (brick[axis] >= 0 && brick[axis] < bricks_[axis]) continue;
    if (!lattice_.periodic[axis]) return 0;
    brick[axis] = (brick[axis] + bricks_[axis]) % bricks_[axis];
  }
  return slot_of_[BrickIndex(brick[0], brick[1], brick[2])];
}

// Index -1 is the last brick.
int Grid::CellsInBrick(int axis, int index) const {
  const int full = axis == 0 ? shape_.width : shape_.height;
  return std::min(full, lattice_.size[axis] - (index < 0 ? bricks_[axis] - 1 : index) * full);
}

void Grid::FillMask(const Solids& solids, const Int3& brick, std::span<uint32_t> mask) const {
  const int left = brick[0] * shape_.width;
  const int width = CellsInBrick(0, brick[0]);
  for (int y = 0; y < CellsInBrick(1, brick[1]); ++y) {
    uint32_t* row = &mask[static_cast<size_t>(y) * shape_.row_words()];
    const auto spans = solids.Row(brick[1] * shape_.height + y, brick[2]);
    int x = 0;
    for (auto span = std::ranges::upper_bound(spans, left, {}, &Span::end);
         span != spans.end() && x < width; ++span) {
      SetBits(row, x, std::min(width, span->begin - left));
      x = span->end - left;
    }
    SetBits(row, x, width);
  }
}

// Runs follow each other in layers, so that those swept at the same time share their rims in the
// cache. A run's bricks have consecutive slots.
void Grid::NumberSlots(const std::vector<uint8_t>& wet) {
  std::vector<std::pair<Int3, int>> stacks;
  for (int layer = 0; layer < bricks_[2]; layer += depth_) {
    for (int column = 0; column < bricks_[0] * bricks_[1]; ++column) {
      const int x = column % bricks_[0];
      const int y = column / bricks_[0];
      for (int z = layer; z < std::min(layer + depth_, bricks_[2]); ++z) {
        if (wet[BrickIndex(x, y, z)] == 0) continue;
        if (z == layer || wet[BrickIndex(x, y, z - 1)] == 0) stacks.emplace_back(Int3{x, y, z}, 0);
        ++stacks.back().second;
        slot_of_[BrickIndex(x, y, z)] = static_cast<int>(slots());
        corners_.push_back({x * shape_.width, y * shape_.height, z});
      }
    }
  }
  for (const auto& [first, depth] : stacks) AddRun(first, depth);
}

void Grid::AddRun(const Int3& first, int depth) {
  const auto cells = [&](int axis, int step) {
    return static_cast<int16_t>(CellsInBrick(axis, first[axis] + step));
  };
  runs_.push_back({depth, cells(0, 0), cells(1, 0), cells(0, -1), cells(1, -1)});
  for (int i = 0; i < (depth + 2) * Run::kSlotsInPlane; ++i) {
    run_slots_.push_back(
        SlotAt({first[0] + i % 3 - 1, first[1] + i / 3 % 3 - 1, first[2] + i / 9 - 1}));
  }
  run_slots_.resize(runs_.size() * slots_a_run());
}

}  // namespace cumulo
