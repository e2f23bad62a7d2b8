#include "common/case/check_solver.h"

#include <absl/strings/str_format.h>

#include "common/case/rules.h"
#include "common/case/wording.h"

namespace cumulo {
namespace {

class SolverRules : Rules {
 public:
  using Rules::Rules;

  absl::Status Check() {
    Require(!solver_.has_mach() || (solver_.mach() > 0 && solver_.mach() <= kHighestMach),
            "solver.mach",
            absl::StrFormat("must be above 0 and at most %g, but is %s", kHighestMach,
                            ShortestText(solver_.mach())));
    if (solver_.has_turbulence_constant()) {
      Require(solver_.turbulence() > v1::Solver::TURBULENCE_AUTO, "solver.turbulence_constant",
              "needs solver.turbulence to name a model: smagorinsky, wale, qr or amd");
      Within(solver_.turbulence_constant(), 0, 2, "solver.turbulence_constant");
    }
    if (solver_.has_bulk_viscosity_factor()) {
      Require(!TiesBulkViscosity(solver_), "solver.bulk_viscosity_factor",
              "cannot be set for bgk, trt or single_rate, whose viscosity sets it");
      Within(solver_.bulk_viscosity_factor(), 1, 20, "solver.bulk_viscosity_factor");
    }
    if (solver_.has_limiter()) {
      Require(IsFourthOrder(solver_), "solver.limiter",
              "needs solver.collision: cumulant4 or cumulant4_advection");
      Within(solver_.limiter(), 0, 1e6, "solver.limiter");
    }
    Require(!solver_.single_rate() || solver_.collision() <= v1::Solver::COLLISION_CUMULANT,
            "solver.single_rate", "needs solver.collision: cumulant");
    if (!solver_.rates().empty()) CheckRates();
    return fault_;
  }

 private:
  static constexpr double kHighestMach = 0.3;

  void Within(double value, double low, double high, const std::string& field) {
    Require(value >= low && value <= high, field,
            absl::StrFormat("must be from %g to %g, but is %s", low, high, ShortestText(value)));
  }

  void CheckRates() {
    Require(solver_.collision() == v1::Solver::COLLISION_MRT, "solver.rates",
            "needs solver.collision: mrt");
    Require(solver_.rates_size() == 4, "solver.rates",
            "needs four numbers, for the moments of order 3, 4, 5 and 6");
    for (int i = 0; i < solver_.rates_size(); ++i) {
      Within(solver_.rates(i), 0.001, 1.999, ItemPath("solver.rates", i));
    }
  }

  const v1::Solver& solver_ = spec_.solver();
};

}  // namespace

absl::Status CheckSolver(const v1::Case& spec) { return SolverRules(spec).Check(); }

bool IsFourthOrder(const v1::Solver& solver) {
  return solver.collision() == v1::Solver::COLLISION_CUMULANT4 ||
         solver.collision() == v1::Solver::COLLISION_CUMULANT4_ADVECTION;
}

bool TiesBulkViscosity(const v1::Solver& solver) {
  return solver.single_rate() || solver.collision() == v1::Solver::COLLISION_TRT ||
         solver.collision() == v1::Solver::COLLISION_BGK;
}

}  // namespace cumulo
