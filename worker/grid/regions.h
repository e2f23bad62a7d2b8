#pragma once

#include <span>
#include <vector>

#include "worker/grid/grid.h"

namespace cumulo {

// The sets of fluid cells that links join. The work grows with the number of spans along x.
class Regions {
 public:
  struct Region {
    int64_t cells = 0;
    // Whether it leads through periodic faces to a copy of itself.
    bool endless = false;
  };
  // Fluid cells of a row, with no wall between them.
  struct Stretch : Span {
    uint32_t region;
  };

  // The grid must know its thin links.
  Regions(const Grid& grid, const Solids& solids);

  const std::vector<Region>& all() const { return regions_; }
  std::span<const Stretch> Row(int y, int z) const;
  // Of a fluid cell.
  uint32_t Of(const Int3& cell) const {
    return std::ranges::upper_bound(Row(cell[1], cell[2]), cell[0], {}, &Stretch::end)->region;
  }

 private:
  // A link through periodic faces, between two stretches or regions.
  struct Crossing {
    uint32_t from, to;
    Int3 periods;
    friend auto operator<=>(const Crossing&, const Crossing&) = default;
  };

  void FindStretches(const Grid& grid, const Solids& solids);
  uint32_t Root(uint32_t stretch);
  void Unite(uint32_t a, uint32_t b);
  void JoinRows(const Grid& grid, const Int3& row, int dy, int dz,
                std::vector<Crossing>& crossings);
  std::vector<uint32_t> JoinCrossings(std::vector<Crossing> crossings);

  int height_;
  // While they are joined, a stretch's `region` is its parent: itself or an earlier stretch.
  std::vector<Stretch> stretches_;
  std::vector<size_t> first_of_row_;
  std::vector<Region> regions_;
};

}  // namespace cumulo
