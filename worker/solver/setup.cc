#include "worker/solver/setup.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include "common/case/surroundings.h"
#include "worker/grid/motion.h"
#include "worker/grid/pockets.h"
#include "worker/grid/survey.h"
#include "worker/solver/capacity.h"
#include "worker/solver/resolve.h"

namespace cumulo {
namespace {

// With fewer cells across it, even a laminar body's drag is off by several per cent.
constexpr double kFewestCellsAcross = 10;

Bounds Clip(Bounds bounds, const Bounds& to) {
  for (int axis = 0; axis < 3; ++axis) {
    bounds.min[axis] = std::clamp(bounds.min[axis], to.min[axis], to.max[axis]);
    bounds.max[axis] = std::clamp(bounds.max[axis], to.min[axis], to.max[axis]);
  }
  return bounds;
}

// The cells that no body's bounding box can fill.
double SurelyFluidCells(const Lattice& lattice, const Scene& scene) {
  auto cells = static_cast<double>(lattice.cells());
  for (const auto& shape : scene.shapes) {
    if (shape->vessel()) return 0;
    const Bounds bounds = Clip(shape->bounds(), lattice.domain);
    const Vec3 size = (bounds.max - bounds.min) / lattice.cell_size;
    cells -= size.x * size.y * size.z;
  }
  return cells;
}

Vec3 FindFocus(const Setup& setup) {
  if (setup.bounds.empty() && !setup.zones.extents.empty()) return setup.zones.extents[0].centroid;
  const size_t largest = std::ranges::max_element(setup.volumes) - setup.volumes.begin();
  const Bounds& bounds = setup.bounds.empty() ? setup.plan.lattice.domain : setup.bounds[largest];
  return 0.5 * (bounds.min + bounds.max);
}

absl::StatusOr<EarlierFlow> ReadEarlierFlow(const v1::Case& spec, const InputFiles& files,
                                            const Lattice& lattice) {
  const auto file = files.find(spec.initial().from().digest());
  if (file == files.end()) return CaseError("initial.from", "names no job or uploaded field");
  return EarlierFlow::Read(file->second, lattice);
}

// Chooses the time step, and packs the links for it.
absl::Status PlanBoundaries(const v1::Case& spec, const Scene& scene, const CutLinks& cut,
                            GeometryHints hints, const SetupOptions& options, Setup& setup) {
  const Lattice& lattice = setup.grid->lattice();
  const std::vector<Port> ports = FindPorts(lattice, cut, setup.surfaces);
  std::ranges::copy_if(ports, std::back_inserter(hints.ports.emplace()),
                       [](const Port& port) { return port.area > 0; });
  CUMULO_ASSIGN_OR_RETURN(hints.surface_speed,
                          FindSurfaceSpeed(spec, lattice, cut, setup.surfaces));
  CUMULO_ASSIGN_OR_RETURN(setup.plan, MakePlan(spec, hints, options.kept_timing));
  CUMULO_ASSIGN_OR_RETURN(setup.conditions,
                          MakeConditions(spec, setup.plan, scene, cut, setup.surfaces, ports));
  CUMULO_ASSIGN_OR_RETURN(
      setup.links, PackLinks(*setup.grid, cut, setup.surfaces, setup.conditions, setup.plan));
  return absl::OkStatus();
}

void WarnIfCoarse(const Outline& outline, Setup& setup) {
  const double cells = outline.width / setup.plan.lattice.cell_size;
  if (cells == 0 || cells >= kFewestCellsAcross || !setup.plan.drivers.inlet_speed) return;
  setup.warnings.push_back(MakeWarning(
      "coarse_grid", absl::StrFormat("the bodies are only %.1f cells across, so their forces are "
                                     "rough; a cell size of %.2g m would give 20",
                                     cells, outline.width / 20)));
}

}  // namespace

absl::StatusOr<Setup> MakeSetup(const Device& device, const v1::Case& given,
                                const InputFiles& files, const SetupOptions& options) {
  CUMULO_ASSIGN_OR_RETURN(const Plan outline_plan, MakePlan(given));
  CUMULO_ASSIGN_OR_RETURN(const v1::Case spec, SpellOutSurroundings(given));
  const Lattice& lattice = outline_plan.lattice;
  CUMULO_ASSIGN_OR_RETURN(Scene scene, LoadScene(spec, files));
  const BrickShape shape = device.ChooseBricks(lattice.size[0], lattice.size[1]);
  const double least_cells = options.needs_room ? SurelyFluidCells(lattice, scene) : 0;
  CUMULO_RETURN_IF_ERROR(CheckCapacity(device, outline_plan, shape, least_cells));

  Setup setup;
  CUMULO_ASSIGN_OR_RETURN(setup.surfaces, ListSurfaces(spec, lattice, scene));
  setup.warnings = std::move(scene.warnings);
  Solids solids(lattice, scene);
  CUMULO_RETURN_IF_ERROR(CheckSolids(lattice, solids, setup.surfaces));
  const auto grid =
      std::make_shared<Grid>(lattice, solids, shape, device.ConcurrentRuns(outline_plan.format));
  setup.grid = grid;
  CUMULO_RETURN_IF_ERROR(options.needs_room ? CheckCapacity(device, spec, outline_plan, *grid, 0)
                                            : CheckCellIds(outline_plan, *grid));

  CutLinks cut = FindCutLinks(*grid, solids, setup.surfaces);
  CUMULO_RETURN_IF_ERROR(CheckBodies(lattice, scene, solids, cut, setup.surfaces));
  CUMULO_RETURN_IF_ERROR(DropPockets(setup.surfaces, solids, *grid, cut, setup.warnings));
  CUMULO_RETURN_IF_ERROR(CheckFaces(lattice, cut, setup.surfaces));
  GeometryHints hints = Survey(*setup.grid, solids, cut, setup.surfaces);
  const Sight sight(*setup.grid, solids);
  CUMULO_ASSIGN_OR_RETURN(setup.gauges,
                          PlaceGauges({spec, scene, setup.surfaces, *setup.grid, sight}, cut));
  if (spec.has_initial()) setup.closed_faces = FindClosedFaces(*setup.grid, cut, setup.surfaces);
  if (spec.initial().has_from()) {
    CUMULO_ASSIGN_OR_RETURN(setup.earlier_flow, ReadEarlierFlow(spec, files, lattice));
    hints.start_speed = setup.earlier_flow->SpeedToAllowFor(outline_plan.drivers.given_speed);
  }
  CUMULO_RETURN_IF_ERROR(PlanBoundaries(spec, scene, cut, std::move(hints), options, setup));
  const absl::Status room = CheckCapacity(device, spec, setup.plan, *grid, setup.links.bytes());
  if (options.needs_room) CUMULO_RETURN_IF_ERROR(room);
  if (room.ok()) {
    CUMULO_ASSIGN_OR_RETURN(setup.field, ListField(spec, setup.plan, *grid));
    CUMULO_ASSIGN_OR_RETURN(setup.zones, PlaceZones(spec, setup.plan, *grid));
  }

  for (int body = 0; body < spec.bodies_size(); ++body) {
    setup.volumes.push_back(static_cast<double>(solids.cells_of(body)) * lattice.cell_volume());
    setup.bounds.push_back(Clip(scene.shapes[body]->bounds(), lattice.domain));
  }
  setup.total_volume = static_cast<double>(solids.cells()) * lattice.cell_volume();
  setup.focus = FindFocus(setup);

  const auto [drag, lift] = ForceAxes(spec);
  const Outline outline =
      scene.shapes.empty() ? Outline{} : MeasureOutline(scene, spec, drag, lift);
  WarnIfCoarse(outline, setup);
  setup.resolved = Resolve(spec, setup.plan, outline);
  setup.scene = std::move(scene);
  return setup;
}

}  // namespace cumulo
