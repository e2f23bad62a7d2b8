#include "worker/solver/capacity.h"

#include <absl/strings/str_format.h>

#include <cmath>
#include <limits>

#include "common/case/refinement.h"
#include "common/plan/memory.h"
#include "common/plan/output_volume.h"
#include "common/plan/particle_plan.h"
#include "worker/solver/blocks.h"

namespace cumulo {
namespace {

// For samples, field transfers and the driver.
constexpr double kSpareBytes = 64e6;

// What a run needs.
struct Demand {
  double cells = 0;
  double bytes = 0;
  // Parts of those.
  double means_bytes = 0;
  double particle_bytes = 0;
};

double NumberedBytes(const Plan& plan) {
  return BytesACell(plan) * std::numeric_limits<CellId>::max();
}

absl::Status CheckBytes(const Lattice& lattice, const Demand& demand, double room,
                        const std::string& holder) {
  if (demand.bytes <= room) return absl::OkStatus();
  if (demand.particle_bytes > std::max(room, demand.bytes) / 2) {
    return OutOfMemory(absl::StrFormat("the run needs %.3g GB, %.3g GB of it for particles, and %s "
                                       "has room for %.3g GB; release fewer",
                                       demand.bytes / 1e9, demand.particle_bytes / 1e9, holder,
                                       std::max(room, 0.) / 1e9),
                       static_cast<int64_t>(demand.bytes + kSpareBytes));
  }
  const std::string advice =
      demand.means_bytes == 0
          ? ""
          : absl::StrFormat(", and a box or stride would cut the %.3g GB of output.means",
                            demand.means_bytes / 1e9);
  return OutOfMemory(
      absl::StrFormat("the grid of %.3g cells needs %.3g GB, and %s has room for %.3g GB; "
                      "a domain.cell_size of %g m would fit%s",
                      demand.cells, demand.bytes / 1e9, holder, std::max(room, 0.) / 1e9,
                      FittingCellSize(lattice, demand.bytes, room), advice),
      static_cast<int64_t>(std::min(demand.bytes + kSpareBytes, 1e18)));
}

absl::Status CheckBytes(const Device& device, const Plan& plan, const Demand& demand) {
  const double free = static_cast<double>(device.FreeBytes()) - kSpareBytes;
  return CheckBytes(plan.lattice, demand, std::min(free, NumberedBytes(plan)), device.name());
}

// The cells in a box that no body's bounding box can fill.
double SurelyFluidCells(const Bounds& box, const Lattice& lattice, const Scene& scene) {
  double cells = CellsIn(box, lattice);
  for (const auto& shape : scene.shapes) {
    if (shape->vessel()) return 0;
    cells -= CellsIn(Common(box, shape->bounds()), lattice);
  }
  return cells;
}

// `levels` are those of a Layout or of a Setup.
template <class Levels>
Demand DemandOfGrids(const v1::Case& spec, const Plan& plan, const Territories& territories,
                     const Levels& levels) {
  Demand demand;
  int64_t owned = 0;
  for (const auto& level : levels) {
    const Grid& grid = *level.grid;
    owned += grid.owned_cells();
    demand.cells += static_cast<double>(grid.territory().owned.cells());
    demand.bytes += BytesACell(plan) * static_cast<double>(grid.slots()) * grid.shape().cells() +
                    ForcingBytes(spec, grid.lattice(), grid.fluid_cells());
  }
  demand.means_bytes = MeansBytes(spec, plan.lattice, owned, CountFinerCells(spec, territories));
  demand.particle_bytes = ParticleBytes(spec);
  demand.bytes += demand.particle_bytes;
  // Two batches of samples, and the parts in which a field crosses the bus.
  demand.bytes += demand.means_bytes + 0x1p18 + 1.25 * std::min<double>(owned, 0x1p24);
  return demand;
}

Demand DemandOf(const v1::Case& spec, const Setup& setup) {
  Demand demand = DemandOfGrids(spec, setup.plan, setup.territories, setup.levels);
  demand.bytes += static_cast<double>(setup.particles.bytes());
  demand.bytes += static_cast<double>(ScalarTableBytes(setup));
  for (const LevelSetup& level : setup.levels) {
    demand.bytes += static_cast<double>(level.links.bytes() + level.from_coarser.bytes() +
                                        level.from_finer.bytes());
  }
  return demand;
}

}  // namespace

double RunBytes(const v1::Case& spec, const Setup& setup) { return DemandOf(spec, setup).bytes; }

absl::Status CheckCapacity(const Device& device, const v1::Case& spec, const Plan& plan,
                           const Scene& scene, bool needs_room) {
  const Lattice& lattice = plan.lattice;
  const BrickShape shape = device.ChooseBricks(lattice.size[0], lattice.size[1]);
  const Int3 bricks = CountBricks(lattice, shape);
  const auto cells = static_cast<double>(lattice.cells());
  const double padding = 1. * shape.cells() * bricks[0] * bricks[1] * bricks[2] / cells;
  // The host's tables cover a region's whole box, however little of it is fluid.
  const auto least_of = [&](const Bounds& box, bool filled) {
    const double fluid = needs_room && filled ? SurelyFluidCells(box, lattice, scene) : 0;
    return std::max(fluid, 0.01 * CellsIn(box, lattice));
  };
  double most = cells, least = padding * least_of(lattice.domain, true), least_finer = 0;
  for (const v1::Refinement& region : spec.refinement()) {
    const Bounds box = BoundsOf(region, spec, scene);
    const int doublings = region.level() * lattice.dimensions;
    const double own = std::ldexp(least_of(box, region.has_box()), doublings);
    if (own <= least_finer) continue;
    least_finer = own;
    most = cells + std::ldexp(CellsIn(box, lattice), doublings);
  }
  least = BytesACell(plan) * std::max(least, least_finer);
  if (CheckBytes(device, plan, {most, least}).ok()) return absl::OkStatus();
  return CheckBytes(device, plan, {most, BytesACell(plan) * (most + (padding - 1) * cells)});
}

absl::Status CheckCapacity(const Device& device, const v1::Case& spec, const Plan& plan,
                           const Layout& layout, bool needs_room) {
  Demand demand = DemandOfGrids(spec, plan, layout.territories, layout.levels);
  if (needs_room) return CheckBytes(device, plan, demand);
  demand.bytes -= std::exchange(demand.means_bytes, 0);
  return CheckBytes(plan.lattice, demand, NumberedBytes(plan), "any one device");
}

absl::Status CheckCapacity(const Device& device, const v1::Case& spec, const Setup& setup) {
  return CheckBytes(device, setup.plan, DemandOf(spec, setup));
}

}  // namespace cumulo
