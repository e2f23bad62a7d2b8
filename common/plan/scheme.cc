#include "common/plan/scheme.h"

#include "common/case/check_solver.h"

namespace cumulo {
namespace {

using Solver = v1::Solver;

// Below this, a model only adds to the collision's own damping of the smallest eddies. Above it the
// log law acts at walls, and only Smagorinsky's model carries their stress into the flow.
// docs/models.md has the runs.
constexpr double kModelledCellReynolds = 300;

double UsualConstant(Solver::Turbulence model) {
  if (model == Solver::TURBULENCE_SMAGORINSKY) return 0.17;
  return model == Solver::TURBULENCE_WALE ? 0.55 : 1. / 3;
}

}  // namespace

Solver ResolveSolver(Solver solver, double cell_reynolds) {
  solver.set_collision(std::max(solver.collision(), Solver::COLLISION_CUMULANT));
  solver.set_precision(std::max(solver.precision(), Solver::PRECISION_SINGLE));
  if (solver.turbulence() == Solver::TURBULENCE_UNSPECIFIED ||
      solver.turbulence() == Solver::TURBULENCE_AUTO) {
    solver.set_turbulence(NeedsEddyModel(cell_reynolds) ? Solver::TURBULENCE_SMAGORINSKY
                                                        : Solver::TURBULENCE_NONE);
  }
  if (solver.turbulence() != Solver::TURBULENCE_NONE && !solver.has_turbulence_constant()) {
    solver.set_turbulence_constant(UsualConstant(solver.turbulence()));
  }
  if (IsFourthOrder(solver) && !solver.has_limiter()) solver.set_limiter(1);
  if (!TiesBulkViscosity(solver) && !solver.has_bulk_viscosity_factor()) {
    solver.set_bulk_viscosity_factor(1);
  }
  if (solver.collision() == Solver::COLLISION_MRT && solver.rates().empty()) {
    // Those of d'Humieres et al. 2002 for the third and fourth order, and the same again.
    for (const double rate : {1.2, 1.4, 1.2, 1.4}) solver.add_rates(rate);
  }
  return solver;
}

bool NeedsEddyModel(double cell_reynolds) { return cell_reynolds > kModelledCellReynolds; }

StateFormat FormatOf(const Solver& solver) {
  StateFormat format;
  if (IsFourthOrder(solver)) format.words = kThirdOrderWords;
  if (TiesBulkViscosity(solver) || solver.collision() == Solver::COLLISION_MRT) {
    format.words = kAllWords;
  }
  if (solver.precision() == Solver::PRECISION_MIXED) format.precision = Precision::kMixed;
  if (solver.precision() == Solver::PRECISION_DOUBLE) format.precision = Precision::kDouble;
  return format;
}

double MostViscosity(const Solver& solver) {
  // Above the first, K17's rates fade to K15's. In creeping flow the place of a wall depends on the
  // viscosity, and is best near the second.
  return IsFourthOrder(solver) ? 0.015 : 0.1;
}

bool IsUsual(const Solver& solver) {
  return solver.collision() == Solver::COLLISION_CUMULANT && !solver.single_rate() &&
         solver.bulk_viscosity_factor() == 1 && solver.precision() == Solver::PRECISION_SINGLE &&
         solver.turbulence() == Solver::TURBULENCE_NONE;
}

bool KeepsEddyViscosity(const Solver& solver) {
  return solver.turbulence() == Solver::TURBULENCE_WALE ||
         solver.turbulence() == Solver::TURBULENCE_AMD;
}

bool KeepsAdvection(const Solver& solver) {
  return solver.collision() == Solver::COLLISION_CUMULANT4_ADVECTION;
}

}  // namespace cumulo
