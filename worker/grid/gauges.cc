#include "worker/grid/gauges.h"

#include <tbb/parallel_for.h>

#include "common/case/point_sets.h"
#include "common/case/wording.h"

namespace cumulo {
namespace {

// Wall cells are thinned out to about this many, or to one for each kFluidCellsAWallCell.
constexpr int64_t kEnoughWallCells = 4096;
constexpr int64_t kFluidCellsAWallCell = 256;
constexpr int64_t kFewestOfAPatch = 64;

Stencils<WeightedCell> PlacePoints(const PointSet& set, const Layout& layout, int level) {
  const LevelLayout& own = layout.levels[level];
  std::vector<std::vector<WeightedCell>> each(static_cast<size_t>(set.size()));
  tbb::parallel_for(0, static_cast<int>(each.size()), [&](int i) {
    const Vec3 point = set.At(i);
    if (Locate(layout.territories, point).level != level || !own.sight().IsWet(point)) return;
    each[i] = MakeStencil(*own.grid, point);
  });
  Stencils<WeightedCell> stencils;
  for (const auto& stencil : each) stencils.Add(stencil);
  return stencils;
}

std::vector<WallCell> FindWallCells(const LevelLayout& level, const Scenery& scenery) {
  const CutLinks& cut = level.cut;
  std::vector<WallCell> found;
  for (const CutCell& cell : cut.cells) {
    if (!level.grid->Owns(cell.id)) continue;
    const size_t first = found.size();
    for (const CutLink& link : cut.Of(cell)) {
      const Int3 step = StepOf(link.direction);
      if (scenery.surfaces[link.patch].rule != Rule::kWall || std::ranges::count(step, 0) != 2 ||
          std::ranges::contains(std::span(found).subspan(first), link.patch, &WallCell::patch)) {
        continue;
      }
      const double distance = link.fraction * std::abs(Dot(Vec3::From(step), *link.normal));
      found.push_back({cell.id, link.patch, static_cast<float>(distance), link.normal});
    }
  }
  return found;
}

// Cell ids depend on the device, so the choice and the order go by place.
std::vector<WallCell> ThinOut(std::vector<WallCell> cells, const Grid& grid,
                              const Scenery& scenery) {
  const int64_t stride =
      std::ssize(cells) / std::max(kEnoughWallCells, grid.fluid_cells() / kFluidCellsAWallCell);
  std::vector<int64_t> counts(scenery.surfaces.size());
  for (const WallCell& cell : cells) ++counts[cell.patch];
  for (WallCell& cell : cells) {
    cell.weight = static_cast<int>(
        std::max<int64_t>(1, std::min(stride, counts[cell.patch] / kFewestOfAPatch)));
  }
  std::erase_if(cells, [&](const WallCell& cell) {
    // Steps that are irrational leave no pattern along any wall.
    const double phase = Dot(Vec3::From(grid.CellOf(cell.id)), kScatterSteps);
    return (phase - std::floor(phase)) * cell.weight >= 1;
  });
  std::ranges::sort(
      cells, {}, [&](const WallCell& cell) { return std::pair(grid.CellOf(cell.id), cell.patch); });
  cells.shrink_to_fit();
  return cells;
}

}  // namespace

absl::StatusOr<std::vector<Gauges>> PlaceGauges(const Scenery& scenery) {
  const v1::Case& spec = scenery.spec;
  const Layout& layout = scenery.layout;
  std::vector<Gauges> gauges(layout.levels.size());
  for (int i = 0; i < spec.probes_size(); ++i) {
    const Vec3 point = Vec3::From(spec.probes(i).point());
    const int owner = Locate(layout.territories, point).level;
    const std::vector<WeightedCell> stencil = MakeStencil(*layout.levels[owner].grid, point);
    if (stencil.empty()) {
      return CaseError(ItemPath("probes", i) + ".point",
                       "it lies inside a body; move it into the fluid, or onto the surface");
    }
    for (int level = 0; level < std::ssize(gauges); ++level) {
      gauges[level].probes.Add(level == owner ? stencil : std::vector<WeightedCell>());
    }
  }
  CUMULO_ASSIGN_OR_RETURN(auto sections, CutSections(spec, layout, scenery.surfaces));
  for (int level = 0; level < std::ssize(gauges); ++level) {
    const LevelLayout& own = layout.levels[level];
    gauges[level].sections = std::move(sections[level]);
    for (const PointSet& set : ListPointSets(spec)) {
      gauges[level].point_sets.push_back(PlacePoints(set, layout, level));
    }
    gauges[level].wall_cells = ThinOut(FindWallCells(own, scenery), *own.grid, scenery);
  }
  return gauges;
}

}  // namespace cumulo
