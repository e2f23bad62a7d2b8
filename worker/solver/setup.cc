#include "worker/solver/setup.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include "common/case/check.h"
#include "common/case/refinement.h"
#include "common/case/scalars.h"
#include "common/case/surroundings.h"
#include "common/case/wind_tunnel.h"
#include "common/plan/scheme.h"
#include "worker/grid/motion.h"
#include "worker/grid/survey.h"
#include "worker/solver/blocks.h"
#include "worker/solver/capacity.h"
#include "worker/solver/resolve.h"
#include "worker/solver/scalars/survey.h"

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

Vec3 FindFocus(const Setup& setup) {
  if (setup.bounds.empty() && !setup.zones.empty()) return setup.zones[0].centroid;
  const size_t largest = std::ranges::max_element(setup.volumes) - setup.volumes.begin();
  const Bounds& bounds = setup.bounds.empty() ? setup.plan.lattice.domain : setup.bounds[largest];
  return 0.5 * (bounds.min + bounds.max);
}

absl::StatusOr<EarlierFlow> ReadEarlierFlow(const v1::Case& spec, const InputFiles& files,
                                            const Lattice& lattice) {
  const auto file = files.find(spec.initial().from().digest());
  if (file == files.end()) return CaseError("initial.from", "names no job or uploaded field");
  return EarlierFlow::Read(file->second, lattice, ScalarNames(spec));
}

absl::Status ChooseTimeStep(const v1::Case& spec, const InputFiles& files, const Layout& layout,
                            const std::vector<Port>& ports, const SetupOptions& options,
                            Setup& setup) {
  GeometryHints hints = Survey(layout, setup.surfaces);
  if (spec.initial().has_from()) {
    CUMULO_ASSIGN_OR_RETURN(setup.earlier_flow, ReadEarlierFlow(spec, files, layout.coarsest()));
    hints.start_speed = setup.earlier_flow->SpeedToAllowFor(setup.plan.drivers.given_speed);
  }
  hints.scalars = SurveyScalars(spec, layout, setup);
  std::ranges::copy_if(ports, std::back_inserter(hints.ports.emplace()),
                       [](const Port& port) { return port.area > 0; });
  CUMULO_ASSIGN_OR_RETURN(hints.surface_speed, FindSurfaceSpeed(spec, layout, setup.surfaces));
  hints.finer_cells = CountFinerCells(spec, layout.territories);
  CUMULO_ASSIGN_OR_RETURN(setup.plan, MakePlan(spec, hints, options.kept_timing));
  return absl::OkStatus();
}

// Under the log law a boundary layer is a step from one cell to the next, and the stresses do not
// tell its curvature. The least error in the flow through a seam would work as a pump.
bool CrossesLogLaw(const LevelSetup& coarse, const LevelSetup& fine) {
  const bool rough_grid = NeedsEddyModel(coarse.plan.timing.expected_speed / coarse.plan.viscosity);
  const CellSet& filled = fine.grid->territory().from_coarser;
  for (size_t i = 0; i < fine.links.patch_cells.size(); ++i) {
    const WallLaw::Kind law =
        fine.conditions[fine.links.patch_tiles[i / kTileCells].patch].law.kind;
    const CellId cell = fine.links.patch_cells[i];
    const bool acts = law == WallLaw::kLogLaw || (law == WallLaw::kAuto && rough_grid);
    if (acts && cell != 0 && filled.Has(fine.grid->CellOf(cell))) return true;
  }
  return false;
}

// It takes the layout's seams.
absl::Status AddLevels(const v1::Case& spec, const std::vector<Port>& ports,
                       std::vector<Gauges> gauges, Layout& layout, Setup& setup) {
  CUMULO_ASSIGN_OR_RETURN(const std::vector<Condition> conditions,
                          MakeConditions(spec, setup.scene, layout, setup.surfaces, ports));
  setup.levels.resize(layout.levels.size());
  std::vector<LinkTables*> links;
  for (size_t index = 0; index < setup.levels.size(); ++index) {
    LevelLayout& laid = layout.levels[index];
    LevelSetup& level = setup.levels[index];
    level.plan = PlanOfLevel(spec, setup.plan, laid.grid->lattice());
    level.grid = laid.grid;
    level.from_coarser = std::move(laid.from_coarser);
    level.from_finer = std::move(laid.from_finer);
    level.gauges = std::move(gauges[index]);
    if (spec.has_initial())
      level.closed_faces = FindClosedFaces(*laid.grid, laid.cut, setup.surfaces);
    level.conditions = OnLevel(conditions, setup.surfaces, level.plan);
    CUMULO_ASSIGN_OR_RETURN(
        level.links, PackLinks(*laid.grid, laid.cut, setup.surfaces, level.conditions, level.plan));
    links.push_back(&level.links);
    if (index > 0 && CrossesLogLaw(setup.levels[index - 1], level)) {
      level.from_coarser.linear = setup.levels[index - 1].from_finer.linear = true;
    }
  }
  setup.patch_sizes = MeterPatches(links, conditions, setup.plan.units);
  return absl::OkStatus();
}

absl::Status AddForcing(const v1::Case& spec, const Layout& layout, Setup& setup) {
  CUMULO_ASSIGN_OR_RETURN(setup.zones, MeasureZones(spec, layout));
  for (LevelSetup& level : setup.levels) {
    CUMULO_ASSIGN_OR_RETURN(level.field, ListField(spec, level.plan, *level.grid));
    CUMULO_ASSIGN_OR_RETURN(level.zones, PlaceZones(spec, setup.zones, level.plan, *level.grid));
  }
  return absl::OkStatus();
}

absl::Status AddUnrefined(const Device& device, v1::Case spec, const InputFiles& files,
                          Setup& setup) {
  spec.clear_refinement();
  spec.clear_zones();
  for (v1::Body& body : *spec.mutable_bodies()) body.clear_solid();
  // Their buoyancy is all that matters of them.
  for (v1::Scalar& scalar : *spec.mutable_scalars()) {
    scalar.clear_boundaries();
    scalar.clear_sources();
  }
  spec.clear_probes();
  spec.clear_particles();
  spec.clear_sections();
  spec.clear_output();
  absl::StatusOr<Setup> unrefined =
      MakeSetup(device, spec, files, {.kept_timing = setup.plan.timing});
  if (absl::IsInvalidArgument(unrefined.status())) {
    return CaseError("initial.pressure",
                     absl::StrCat("is solved on the coarsest cells alone, and there ",
                                  unrefined.status().message()));
  }
  CUMULO_RETURN_IF_ERROR(unrefined.status());
  setup.unrefined = std::make_unique<Setup>(*std::move(unrefined));
  return absl::OkStatus();
}

void WarnIfCoarse(const Outline& outline, Setup& setup) {
  double cell_size = setup.plan.lattice.cell_size;
  for (const LevelSetup& level : setup.levels) {
    const auto on_body = [](const PatchTile& tile) {
      return tile.patch >= kFaces && !tile.overlap;
    };
    if (std::ranges::any_of(level.links.patch_tiles, on_body))
      cell_size = level.plan.lattice.cell_size;
  }
  const double cells = outline.width / cell_size;
  if (cells == 0 || cells >= kFewestCellsAcross || !setup.plan.drivers.inlet_speed) return;
  const std::string remedy =
      setup.finest() == 0
          ? absl::StrFormat("a cell size of %.2g m would give 20", outline.width / 20)
          : absl::StrFormat(
                "for 20, their cells must be %.2g times smaller: raise the level of "
                "their refinement, or the wind_tunnel's quality",
                20 / cells);
  setup.warnings.push_back(MakeWarning(
      "coarse_grid",
      absl::StrFormat("the bodies are only %.1f cells across, so their forces are rough; %s", cells,
                      remedy)));
}

void DescribeBodies(const v1::Case& spec, const Layout& layout, Setup& setup) {
  const Lattice& lattice = layout.coarsest();
  for (int body = 0; body < spec.bodies_size(); ++body) {
    setup.volumes.push_back(SolidVolume(layout, body) * lattice.cell_volume());
    setup.bounds.push_back(Clip(setup.scene.shapes[body]->bounds(), lattice.domain));
  }
  setup.total_volume = SolidVolume(layout) * lattice.cell_volume();
  setup.focus = FindFocus(setup);
  const auto [drag, lift] = ForceAxes(spec);
  const Outline outline =
      spec.bodies().empty() ? Outline{} : MeasureOutline(setup.scene, spec, drag, lift);
  WarnIfCoarse(outline, setup);
  setup.resolved = Resolve(spec, setup.plan, outline);
  // Each level has chosen its own model.
  if (setup.levels.back().plan.solver.turbulence() != setup.plan.solver.turbulence()) {
    setup.resolved.mutable_solver()->set_turbulence(v1::Solver::TURBULENCE_AUTO);
    setup.resolved.mutable_solver()->clear_turbulence_constant();
  }
}

}  // namespace

int64_t Setup::CountCells() const {
  int64_t cells = 0;
  for (const LevelSetup& level : levels) cells += level.grid->owned_cells();
  return cells;
}

int64_t Setup::CountUpdates() const {
  int64_t updates = 0;
  for (const LevelSetup& level : levels)
    updates += level.grid->owned_cells() << level.plan.lattice.level;
  return updates;
}

absl::StatusOr<v1::Case> FitToBodies(const v1::Case& given, const InputFiles& files) {
  if (!given.has_wind_tunnel() && !HasAutoRefinement(given)) return given;
  CUMULO_RETURN_IF_ERROR(CheckCase(given));
  CUMULO_ASSIGN_OR_RETURN(const std::vector<Bounds> bodies, MeasureBodies(given, files));
  v1::Case spec = given;
  if (spec.has_wind_tunnel()) {
    CUMULO_ASSIGN_OR_RETURN(spec, SpellOutWindTunnel(given, bodies));
  }
  const Vec3 flow =
      spec.has_wind() ? WindDirection(spec.wind(), Dimensions(spec)) : ForceAxes(spec).drag;
  CUMULO_RETURN_IF_ERROR(SpellOutRefinement(spec, bodies, flow));
  return spec;
}

absl::StatusOr<Setup> MakeSetup(const Device& device, const v1::Case& given,
                                const InputFiles& files, const SetupOptions& options) {
  Setup setup;
  CUMULO_ASSIGN_OR_RETURN(const v1::Case fitted, FitToBodies(given, files));
  CUMULO_ASSIGN_OR_RETURN(setup.plan, MakePlan(fitted));
  CUMULO_ASSIGN_OR_RETURN(const v1::Case spec, SpellOutSurroundings(fitted));
  CUMULO_ASSIGN_OR_RETURN(setup.scene, LoadScene(spec, files));
  CUMULO_RETURN_IF_ERROR(CheckCapacity(device, spec, setup.plan, setup.scene, options.needs_room));
  CUMULO_ASSIGN_OR_RETURN(setup.surfaces, ListSurfaces(spec, setup.plan.lattice, setup.scene));
  setup.warnings = std::move(setup.scene.warnings);
  const Bricklayer bricklayer = {
      [&](const Lattice& lattice) { return device.ChooseBricks(lattice.size[0], lattice.size[1]); },
      device.ConcurrentRuns(setup.plan.format),
      [&](const Layout& layout) {
        return CheckCapacity(device, spec, setup.plan, layout, options.needs_room);
      }};
  CUMULO_ASSIGN_OR_RETURN(Layout layout, LayOut(spec, setup.plan.lattice, setup.scene,
                                                setup.surfaces, bricklayer, setup.warnings));
  setup.territories = layout.territories;
  setup.fluid_volume = FluidVolume(layout);

  const Scenery scenery = {spec, setup.scene, setup.surfaces, layout};
  CUMULO_ASSIGN_OR_RETURN(std::vector<Gauges> gauges, PlaceGauges(scenery));
  for (const v1::SurfaceOutput& output : spec.output().surfaces()) {
    setup.surface_maps.push_back(MapSurface(output, scenery));
  }
  const std::vector<Port> ports = FindPorts(layout, setup.surfaces);
  CUMULO_RETURN_IF_ERROR(ChooseTimeStep(spec, files, layout, ports, options, setup));
  CUMULO_RETURN_IF_ERROR(AddLevels(spec, ports, std::move(gauges), layout, setup));
  CUMULO_RETURN_IF_ERROR(AddParticleTables(spec, layout, setup));
  absl::Status room = CheckCapacity(device, spec, setup);
  if (room.ok()) {
    CUMULO_RETURN_IF_ERROR(AddForcing(spec, layout, setup));
    CUMULO_RETURN_IF_ERROR(AddScalars(spec, layout, setup));
    room = CheckCapacity(device, spec, setup);
  }
  if (options.needs_room) CUMULO_RETURN_IF_ERROR(room);
  if (room.ok() && setup.finest() > 0 && IsSolve(spec.initial().pressure())) {
    CUMULO_RETURN_IF_ERROR(AddUnrefined(device, spec, files, setup));
  }
  DescribeBodies(spec, layout, setup);
  return setup;
}

}  // namespace cumulo
