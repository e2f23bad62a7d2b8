#include "worker/grid/closed_faces.h"

#include <algorithm>

namespace cumulo {

std::vector<ClosedFace> FindClosedFaces(const Grid& grid, const CutLinks& cut,
                                        const std::vector<Surface>& surfaces) {
  std::vector<ClosedFace> closed;
  for (const CutCell& cell : cut.cells) {
    for (const CutLink& link : cut.Of(cell)) {
      const Int3 step = StepOf(link.direction);
      if (std::ranges::count(step, 0) != 2) continue;
      const int axis = step[0] != 0 ? 0 : step[1] != 0 ? 1 : 2;
      const auto face = static_cast<uint8_t>(2 * axis + (step[axis] > 0 ? 1 : 0));
      const CellId beyond = grid.IdOf(Neighbour(grid.lattice(), cell.at, step));
      if (beyond != 0) closed.push_back({beyond, static_cast<uint8_t>(face ^ 1), link.patch});
      if (beyond != 0 || surfaces[link.patch].rule == Rule::kOutlet) {
        closed.push_back({cell.id, face, link.patch});
      }
    }
  }
  const auto key = [](const ClosedFace& one) { return std::pair(one.cell, one.face); };
  std::ranges::stable_sort(closed, {}, key);
  closed.erase(std::ranges::unique(closed, {}, key).begin(), closed.end());
  return closed;
}

}  // namespace cumulo
