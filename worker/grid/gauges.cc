#include "worker/grid/gauges.h"

#include <tbb/parallel_for.h>

#include "common/case/point_sets.h"
#include "common/case/wording.h"

namespace cumulo {
namespace {

constexpr size_t kMostWallCells = 1 << 21;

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
  const size_t stride = cut.cells.size() / kMostWallCells | 1;
  std::vector<WallCell> found;
  for (size_t i = 0; i < cut.cells.size(); i += stride) {
    const size_t first = found.size();
    for (const CutLink& link : cut.Of(cut.cells[i])) {
      const Int3 step = StepOf(link.direction);
      if (scenery.surfaces[link.patch].rule != Rule::kWall || std::ranges::count(step, 0) != 2 ||
          std::ranges::count(std::span(found).subspan(first), link.patch, &WallCell::patch) > 0) {
        continue;
      }
      const double distance = link.fraction * std::abs(Dot(Vec3::From(step), *link.normal));
      found.push_back({cut.cells[i].id, link.patch, static_cast<float>(distance), link.normal});
    }
  }
  return found;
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
  gauges.wall_cells = FindWallCells(cut, scenery);
  return gauges;
}

}  // namespace cumulo
