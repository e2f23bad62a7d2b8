#include "worker/solver/grid_map.h"

namespace cumulo {
namespace {

std::vector<SheetCell> ListSheetCells(const Grid& grid) {
  std::vector<SheetCell> cells;
  for (const ThinLink& link : grid.thin_links()) {
    if (cells.empty() || cells.back().id != link.id) cells.push_back({link.id, 0});
    cells.back().directions |= 1U << link.direction;
  }
  return cells;
}

}  // namespace

GridMap::GridMap(Device& device, const Grid& grid, const uint32_t* fluid)
    : slots_(device, grid.brick_slots()),
      sheet_cells_(device, ListSheetCells(grid)),
      neighbours_{grid.Finder(slots_.data(), fluid), grid.lattice().periodic, sheet_cells_.data(),
                  static_cast<int64_t>(sheet_cells_.size())} {}

}  // namespace cumulo
