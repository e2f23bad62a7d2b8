#include "worker/solver/collision.h"

#include "common/case/check_solver.h"
#include "common/plan/scheme.h"
#include "worker/grid/open_faces.h"
#include "worker/kernels/kernel.h"

namespace cumulo {
namespace {

using Solver = v1::Solver;

// TRT's product of the two times, each less a half. With it, a wall half way between cells lies
// there exactly, at any viscosity (Ginzburg and d'Humieres 2003).
constexpr double kMagicProduct = 3. / 16;
// One over the usual threshold of K17's limiter.
constexpr double kUsualLimiter = 100;

Relaxation::Time TimeOfOrder(const Solver& solver, int order) {
  Relaxation::Time time;
  if (solver.collision() == Solver::COLLISION_MRT) {
    time.fixed = Constant::Of(1 / solver.rates(order - 3));
  } else if (solver.collision() == Solver::COLLISION_TRT && order % 2 == 1) {
    time.fixed = Constant::Of(0.5);
    time.magic = Constant::Of(kMagicProduct);
  } else {
    time.follows = Constant::Of(1);
  }
  return time;
}

void ChooseEddies(const Solver& solver, Relaxation& relaxation) {
  const Solver::Turbulence model = solver.turbulence();
  const double constant = solver.turbulence_constant();
  const bool squared = model == Solver::TURBULENCE_SMAGORINSKY || model == Solver::TURBULENCE_WALE;
  relaxation.eddy_constant = static_cast<float>(squared ? constant * constant : constant);
  if (model == Solver::TURBULENCE_SMAGORINSKY) relaxation.eddies = Eddies::kSmagorinsky;
  if (model == Solver::TURBULENCE_QR) relaxation.eddies = Eddies::kQr;
  if (model == Solver::TURBULENCE_WALE) relaxation.eddies = Eddies::kWale;
  if (model == Solver::TURBULENCE_AMD) relaxation.eddies = Eddies::kAmd;
}

Relaxation RelaxationOf(const Plan& plan) {
  const Solver& solver = plan.solver;
  Relaxation relaxation;
  relaxation.shear_time = Constant::Of(3 * plan.viscosity + 0.5);
  relaxation.shear_rate = Constant::Of(1 / relaxation.shear_time.exact);
  relaxation.bulk_follows = TiesBulkViscosity(solver);
  if (!relaxation.bulk_follows) {
    relaxation.bulk_rate = Constant::Of(2 / (1 + solver.bulk_viscosity_factor()));
  }
  if (solver.collision() == Solver::COLLISION_CASCADED) relaxation.closure = Closure::kCascaded;
  if (solver.collision() == Solver::COLLISION_REGULARIZED)
    relaxation.closure = Closure::kRegularized;

  const auto [sums, differences, mixed, normal, shear] =
      ChooseFourthOrderRates(relaxation.shear_rate.exact, relaxation.bulk_rate.exact);
  relaxation.fourth_order = {Constant::Of(sums), Constant::Of(differences), Constant::Of(mixed),
                             Constant::Of(normal), Constant::Of(shear)};
  relaxation.limiter = static_cast<float>(kUsualLimiter * solver.limiter());

  for (int order = 3; order <= 6; ++order)
    relaxation.higher[order - 3] = TimeOfOrder(solver, order);
  relaxation.single_rate_cumulants = solver.single_rate();
  ChooseEddies(solver, relaxation);
  return relaxation;
}

}  // namespace

Collision::Collision(Device& device, const LevelSetup& setup)
    : device_(device),
      rows_(std::ssize(setup.grid->runs()) * setup.grid->shape().height),
      fourth_order_(IsFourthOrder(setup.plan.solver)),
      relaxation_(RelaxationOf(setup.plan)) {
  relaxation_.cells = setup.grid->slots() * setup.grid->shape().cells();
  if (KeepsEddyViscosity(setup.plan.solver))
    eddy_viscosity_ = Buffer<float>(device, relaxation_.cells);
  if (KeepsAdvection(setup.plan.solver)) advection_ = Buffer<float>(device, 3 * relaxation_.cells);
  if (bytes() > 0) open_ = Buffer(device, FindOpenFaces(*setup.grid));
  relaxation_.eddy_viscosity = eddy_viscosity_.data();
  relaxation_.advection = advection_.data();
}

double Collision::RelaxationTime(int order) const {
  if (fourth_order_) return 1 / (1 - relaxation_.fourth_order.sums.exact);
  const auto& [fixed, follows, magic] = relaxation_.higher[order - 3];
  const double shear = relaxation_.shear_time.exact;
  return fixed.exact + follows.exact * shear + magic.exact / (shear - 0.5);
}

void Collision::Refresh(const BrickView& bricks, const StateView& state, const BodyForce& force,
                        int64_t step) const {
  Relaxation wanted = relaxation_;
  if (step % 2 == 1) wanted.eddy_viscosity = nullptr;
  if ((wanted.eddy_viscosity == nullptr && wanted.advection == nullptr) || rows_ == 0) return;
  device_.Launch(FindGradients{
      .items = rows_,
      .bytes = bytes() + relaxation_.cells * kConservedWords * state.format.number_bytes(),
      .bricks = bricks,
      .open = open_.data(),
      .state = state,
      .force = force,
      .relaxation = wanted});
}

}  // namespace cumulo
