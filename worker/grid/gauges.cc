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

Stencils<WeightedCell> PlacePoints(const PointSet& set, const Scenery& scenery) {
  std::vector<std::vector<WeightedCell>> each(static_cast<size_t>(set.size()));
  tbb::parallel_for(0, static_cast<int>(each.size()), [&](int i) {
    if (scenery.sight.IsWet(set.At(i))) each[i] = MakeStencil(scenery.grid, set.At(i));
  });
  Stencils<WeightedCell> stencils;
  for (const auto& stencil : each) stencils.Add(stencil);
  return stencils;
}

std::vector<WallCell> FindWallCells(const CutLinks& cut, const Scenery& scenery) {
  std::vector<WallCell> found;
  for (const CutCell& cell : cut.cells) {
    const size_t first = found.size();
    for (const CutLink& link : cut.Of(cell)) {
      const Int3 step = StepOf(link.direction);
      if (scenery.surfaces[link.patch].rule != Rule::kWall || std::ranges::count(step, 0) != 2 ||
          std::ranges::count(std::span(found).subspan(first), link.patch, &WallCell::patch) > 0) {
        continue;
      }
      const double distance = link.fraction * std::abs(Dot(Vec3::From(step), *link.normal));
      found.push_back({cell.id, link.patch, static_cast<float>(distance), link.normal});
    }
  }
  return found;
}

// Cell ids depend on the device, so the choice and the order go by place.
std::vector<WallCell> ThinOut(std::vector<WallCell> cells, const Scenery& scenery) {
  const Grid& grid = scenery.grid;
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

absl::StatusOr<Gauges> PlaceGauges(const Scenery& scenery, const CutLinks& cut) {
  const v1::Case& spec = scenery.spec;
  Gauges gauges;
  for (int i = 0; i < spec.probes_size(); ++i) {
    const Vec3 point = Vec3::From(spec.probes(i).point());
    gauges.probes.Add(MakeStencil(scenery.grid, point));
    if (gauges.probes.IsEmpty(i)) {
      return CaseError(ItemPath("probes", i) + ".point",
                       "it lies inside a body; move it into the fluid, or onto the surface");
    }
  }
  CUMULO_ASSIGN_OR_RETURN(gauges.sections, CutSections(spec, scenery.grid, scenery.surfaces));
  for (const PointSet& set : ListPointSets(spec)) {
    gauges.point_sets.push_back(PlacePoints(set, scenery));
  }
  for (const v1::SurfaceOutput& output : spec.output().surfaces()) {
    gauges.surfaces.push_back(MapSurface(output, scenery));
  }
  gauges.wall_cells = ThinOut(FindWallCells(cut, scenery), scenery);
  return gauges;
}

}  // namespace cumulo
