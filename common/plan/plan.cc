#include "common/plan/plan.h"

#include <absl/strings/str_format.h>

#include <cmath>
#include <numbers>

#include "common/case/check.h"
#include "common/case/refinement.h"
#include "common/case/surroundings.h"
#include "common/case/wind_tunnel.h"
#include "common/plan/expected_speed.h"
#include "common/plan/output_volume.h"
#include "common/plan/particle_plan.h"
#include "common/plan/scheme.h"

namespace cumulo {
namespace {

constexpr double kSoundSpeed = std::numbers::inv_sqrt3;
// Compressibility errors go as its square, and the flow round a body may be twice as fast.
constexpr double kDefaultMach = 0.1;
constexpr double kMostSteps = 1e11;
// In lattice units. A scalar's flux then relaxes in one step.
constexpr double kMostDiffusivity = 1. / 6;
// Mach 0.3 in air.
constexpr double kIncompressibleSpeed = 100;

// Adds up to 3% to get a number with many divisors, so that round fractions of the end time fall
// on steps whatever the output settings are.
int64_t RoundSteps(int64_t steps) {
  int64_t multiple = 1;
  for (const int64_t candidate : {2, 4, 20, 60, 120, 600, 1200}) {
    if (30 * candidate <= steps) multiple = candidate;
  }
  return (steps + multiple - 1) / multiple * multiple;
}

// Long enough that sound crosses the domain a few times, and over well before averaging starts.
double RampSteps(const v1::Case& spec, const Lattice& lattice, int64_t steps) {
  if (!spec.initial().velocity().empty() || spec.initial().has_from()) return 0;
  const double crossing = std::ranges::max(lattice.size) / kSoundSpeed;
  return std::min(4 * crossing, static_cast<double>(steps) / 4);
}

// The tolerance lets a resolved case, which states its Mach number, keep its steps.
absl::StatusOr<int64_t> CountSteps(double seconds, double time_step) {
  const double steps = std::ceil(seconds / time_step * (1 - 1e-12));
  if (steps <= kMostSteps) return std::max<int64_t>(1, static_cast<int64_t>(steps));
  return CaseError("time.end",
                   absl::StrFormat("%g s takes %.3g steps of %.3g s, past the limit of %g; shorten "
                                   "it, use larger cells, or check that all values are in SI units",
                                   seconds, steps, time_step, kMostSteps));
}

absl::StatusOr<Timing> ChooseTiming(const v1::Case& spec, const Lattice& lattice, double speed) {
  const double cell = lattice.cell_size;
  const double mach = spec.solver().has_mach() ? spec.solver().mach() : kDefaultMach;
  const double steps_a_second =
      std::max({speed / (mach * kSoundSpeed * cell),
                KinematicViscosity(spec.fluid()) /
                    (MostViscosity(spec.solver()) * cell * FinestCellSize(spec)),
                HighestDiffusivity(spec) / (kMostDiffusivity * cell * FinestCellSize(spec))});
  Timing timing = {.seconds = spec.time().end()};
  CUMULO_ASSIGN_OR_RETURN(const int64_t steps, CountSteps(timing.seconds, 1 / steps_a_second));
  const bool only_particles_move = speed == 0 && !spec.particles().empty();
  timing.steps = RoundSteps(only_particles_move ? std::max(steps, kFewestParticleSteps) : steps);
  const double time_step = timing.seconds / static_cast<double>(timing.steps);
  timing.expected_speed = speed > 0 ? speed * time_step / cell : mach * kSoundSpeed;
  timing.ramp_steps = RampSteps(spec, lattice, timing.steps);
  return timing;
}

void ChooseScheme(const v1::Case& spec, Plan& plan) {
  plan.viscosity = KinematicViscosity(spec.fluid()) / plan.units.viscosity();
  plan.solver = ResolveSolver(spec.solver(), plan.timing.expected_speed / plan.viscosity);
  plan.solver.set_mach(plan.mach());
  plan.format = FormatOf(plan.solver);
}

// Each level has at least the cells of its largest box, less the eighth that they replace.
void CountFinerCells(const v1::Case& spec, Plan& plan) {
  const Lattice& lattice = plan.lattice;
  std::vector<double> volumes(FinestLevel(spec) + 1);
  for (const v1::Refinement& region : spec.refinement()) {
    if (!region.has_box()) continue;
    const Bounds box = {Vec3::From(region.box().min()), Vec3::From(region.box().max())};
    volumes[region.level()] = std::max(volumes[region.level()], CellsIn(box, lattice));
  }
  double volume = 0;
  for (int level = FinestLevel(spec); level > 0; --level) {
    volume = std::max(volume, volumes[level]);
    const double cells = std::ldexp(volume, level * lattice.dimensions);
    const double replaced = std::ldexp(cells, -lattice.dimensions);
    plan.finer_cells += cells - replaced;
    plan.finer_updates += std::ldexp(cells - replaced / 2, level);
  }
}

void AddWarnings(const v1::Case& spec, Plan& plan) {
  if (plan.drivers.given_speed > kIncompressibleSpeed) {
    plan.warnings.push_back(MakeWarning(
        "high_speed",
        absl::StrFormat("this solver is for low Mach numbers and treats the fluid as "
                        "incompressible; in air, %.4g m/s is Mach %.2f, and results above 0.3 are "
                        "not to be trusted",
                        plan.drivers.given_speed, plan.drivers.given_speed / 343)));
  }
  for (int face = 0; face < kFaces; face += 2) {
    const double shift = plan.lattice.face_distance[face] - 0.5;
    if (shift == 0 || !FaceOf(spec, face).has_slip()) continue;
    plan.warnings.push_back(MakeWarning(
        "slip_faces_moved",
        absl::StrFormat("the slip faces %s and %s are each moved by %.2g m, onto the edge of a "
                        "cell; make the domain a whole number of cells along %c to avoid that",
                        kFaceNames[face], kFaceNames[face + 1],
                        std::abs(shift) * plan.lattice.cell_size, 'x' + face / 2)));
  }
}

}  // namespace

double Plan::mach() const { return timing.expected_speed / kSoundSpeed; }

absl::StatusOr<Plan> MakePlan(const v1::Case& given, const GeometryHints& hints,
                              const std::optional<Timing>& kept) {
  CUMULO_RETURN_IF_ERROR(CheckCase(given));
  if (given.has_wind_tunnel()) {
    CUMULO_ASSIGN_OR_RETURN(const v1::Case likely, LikelyTunnel(given));
    return MakePlan(likely);
  }
  CUMULO_ASSIGN_OR_RETURN(const v1::Case spec, SpellOutSurroundings(given));
  Plan plan;
  CUMULO_ASSIGN_OR_RETURN(plan.lattice, MakeLattice(spec));
  CUMULO_ASSIGN_OR_RETURN(plan.drivers, FindDrivers(spec, plan.lattice, hints));
  const double speed = ExpectedSpeed(spec, plan.lattice, plan.drivers, hints);
  CUMULO_ASSIGN_OR_RETURN(
      plan.timing, kept ? absl::StatusOr<Timing>(*kept) : ChooseTiming(spec, plan.lattice, speed));
  plan.units = {.length = plan.lattice.cell_size,
                .time = plan.timing.seconds / static_cast<double>(plan.timing.steps),
                .density = spec.fluid().density(),
                .pressure_offset = plan.drivers.outlets > 0 ? plan.drivers.base_pressure : 0,
                .depth_factor = plan.lattice.depth_factor()};
  CUMULO_ASSIGN_OR_RETURN(plan.steps, CountSteps(spec.time().end(), plan.units.time));
  ChooseScheme(spec, plan);
  for (const ScalarSize& size : plan.drivers.scalars) {
    plan.scalars.push_back(size.UnitsFor(plan.timing.seconds));
  }
  CountFinerCells(spec, plan);
  CUMULO_RETURN_IF_ERROR(CheckParticleCount(spec));
  CUMULO_ASSIGN_OR_RETURN(plan.output_bytes,
                          OutputBytes(spec, plan.lattice, plan.steps, hints.finer_cells));
  AddWarnings(spec, plan);
  return plan;
}

Plan PlanOfLevel(const v1::Case& spec, Plan coarsest, const Lattice& lattice) {
  Plan plan = std::move(coarsest);
  const int steps = 1 << lattice.level;
  plan.lattice = lattice;
  plan.units.length = lattice.cell_size;
  plan.units.time /= steps;
  plan.units.depth_factor = lattice.depth_factor();
  plan.timing.steps *= steps;
  plan.timing.ramp_steps *= steps;
  plan.steps *= steps;
  ChooseScheme(spec, plan);
  return plan;
}

v1::Warning MakeWarning(const std::string& code, const std::string& message) {
  v1::Warning warning;
  warning.set_code(code);
  warning.set_message(message);
  return warning;
}

}  // namespace cumulo
