#include <absl/strings/str_format.h>

#include <numbers>

#include "common/plan/scheme.h"
#include "tests/oracle/eddy_models.h"
#include "tests/oracle/population_solver.h"
#include "tests/worker/solver/harness.h"

namespace cumulo {
namespace {

// Waves of every kind on a drift, in cells of one metre. Its speeds stay under 1.5.
constexpr char kWaves[] = R"yaml(
parameters: {a: 1, b: 1, c: 1}
domain: {min: [0, 0, 0], max: [a, b, c], cell_size: 1, periodic: [x, y, z]}
fluid: {density: 1, kinematic_viscosity: 0.02}
initial:
  velocity:
    - 0.3 + sin(2*pi*x/a) * cos(2*pi*y/b) * cos(2*pi*(z - 0.5)/c)
    - -0.2 - cos(2*pi*x/a) * sin(2*pi*y/b) + 0.1 * sin(4*pi*z/c)
    - 0.1 + 0.2 * sin(2*pi*(x/a + 2*y/b))
  pressure: 0.2 * cos(4*pi*x/a) + 0.1 * sin(2*pi*(y/b + z/c))
time: {end: 20}
)yaml";

class SweepTest : public DeviceTest {
 protected:
  // The relative L2 distance in velocity from the FP64 population solver.
  double DistanceFromOracle(const Int3& size, double viscosity, const std::string& solver = "{}",
                            const oracle::Collision& collision = {},
                            const PopulationSolver::EddyViscosity& eddies = {}, int steps = 500) {
    v1::Case spec = ParseCase(
        kWaves, {absl::StrFormat("parameters={a: %d, b: %d, c: %d}", size[0], size[1], size[2]),
                 "solver=" + solver});
    spec.mutable_fluid()->set_kinematic_viscosity(viscosity);
    spec.mutable_time()->set_end(1e4);
    spec.mutable_time()->set_end((steps - 0.5) * Must(MakePlan(spec)).units.time * 0.97);
    const Flows flows = Solve(device(), spec, /*from_equilibrium=*/true);
    EXPECT_NEAR(flows.plan.steps, steps, 0.04 * steps);

    const Units& units = flows.plan.units;
    PopulationSolver oracle(size, flows.plan.viscosity, collision);
    oracle.SetEddyViscosity(eddies, KeepsEddyViscosity(flows.plan.solver));
    ForEachFluidCell(flows.first, [&](const Int3& cell, const Vec3&, const Vec3& u, double p) {
      oracle.Set(cell, 1 + units.ExcessDensity(p), u / units.velocity());
    });
    for (int step = 0; step < flows.plan.steps; ++step) oracle.Step();
    return RelativeError(flows.last, [&](const Vec3& point) {
      const Int3 cell = {static_cast<int>(point.x), static_cast<int>(point.y),
                         static_cast<int>(point.z)};
      return units.velocity() * oracle.velocity(cell);
    });
  }
};

TEST_P(SweepTest, MatchesThePopulationSolverOnSizesThatFitNoBrick) {
  EXPECT_LT(DistanceFromOracle({37, 33, 9}, 0.1), 1e-6);
  EXPECT_LT(DistanceFromOracle({131, 11, 5}, 0.1), 1e-6);
}

TEST_P(SweepTest, MatchesThePopulationSolverAcrossSeveralRuns) {
  EXPECT_LT(DistanceFromOracle({9, 7, 71}, 0.1), 1e-6);
}

TEST_P(SweepTest, MatchesThePopulationSolverInOnePlane) {
  EXPECT_LT(DistanceFromOracle({61, 31, 1}, 0.1), 1e-6);
  EXPECT_LT(DistanceFromOracle({1, 21, 13}, 0.1), 1e-6);
}

using oracle::Collision;

TEST_P(SweepTest, EachCollisionMatchesThePopulationSolverInEachPrecision) {
  const std::pair<const char*, Collision> collisions[] = {
      {"collision: cumulant", {}},
      {"bulk_viscosity_factor: 3", {.bulk_rate = 0.5}},
      {"single_rate: true", {Collision::kSingleRate}},
      {"collision: cumulant4", {Collision::kK17}},
      {"collision: cumulant4, bulk_viscosity_factor: 3, limiter: 10",
       {Collision::kK17, 0.5, 0.001}},
      {"collision: cumulant4_advection", {Collision::kK17Advection}},
      {"collision: cascaded", {Collision::kCascaded}},
      {"collision: regularized", {Collision::kRegularized}},
      {"collision: mrt, rates: [1.3, 1.1, 0.9, 1.5], bulk_viscosity_factor: 3",
       {.kind = Collision::kMrt, .bulk_rate = 0.5, .rates = {1.3, 1.1, 0.9, 1.5}}},
      {"collision: trt", {Collision::kTrt}},
      {"collision: bgk", {Collision::kBgk}}};
  // The field is read in FP32 whatever the precision.
  const std::pair<const char*, double> precisions[] = {
      {"single", 2e-6}, {"mixed", 3e-4}, {"double", 1.5e-7}};
  for (const auto& [settings, collision] : collisions) {
    for (const auto& [precision, bound] : precisions) {
      const std::string solver = absl::StrFormat("{%s, precision: %s}", settings, precision);
      EXPECT_LT(DistanceFromOracle({7, 11, 5}, 0.1, solver, collision, {}, 60), bound) << solver;
      EXPECT_LT(DistanceFromOracle({33, 7, 1}, 0.1, solver, collision, {}, 60), bound) << solver;
    }
  }
}

TEST_P(SweepTest, EachTurbulenceModelMatchesThePopulationSolver) {
  for (const auto& [name, model] : oracle::EddyModels()) {
    for (const auto& [settings, collision] :
         {std::pair{"collision: cumulant", Collision{}},
          {"collision: cumulant4_advection, precision: double", {Collision::kK17Advection}},
          {"collision: trt", {Collision::kTrt}}}) {
      const std::string solver = absl::StrFormat("{%s, turbulence: %s}", settings, name);
      EXPECT_LT(DistanceFromOracle({33, 11, 5}, 0.03, solver, collision, model, 30), 3e-6)
          << solver;
    }
    EXPECT_GT(DistanceFromOracle({7, 11, 5}, 0.03, "{turbulence: none}", {}, model, 30), 1e-3);
  }
}

INSTANTIATE_TEST_SUITE_P(On, SweepTest,
                         testing::Values("cpu:sse4", "cpu:avx2", "cpu:avx512", "cuda"),
                         DeviceLabel);

using BulkTest = DeviceTest;

constexpr char kShearWave[] = R"yaml(
domain: {min: [0, 0], max: [0.25, 1], cell_size: 0.03125, periodic: [x, y]}
fluid: {density: 1.2, dynamic_viscosity: 0.012}
initial: {velocity: ["sin(2*pi*y)", 0.5]}
time: {end: 1}
)yaml";

TEST_P(BulkTest, ADriftingShearWaveConvergesAtSecondOrder) {
  const auto error = [&](double cell_size) {
    const Flows flows = Fields(kShearWave, {absl::StrFormat("domain.cell_size=%g", cell_size)});
    constexpr double kWave = 2 * std::numbers::pi;
    return RelativeError(flows.last, [](const Vec3& p) {
      return Vec3{std::exp(-0.01 * kWave * kWave) * std::sin(kWave * (p.y - 0.5)), 0.5, 0};
    });
  };
  const double coarse = error(1. / 16);
  const double fine = error(1. / 32);
  EXPECT_LT(fine, 3e-3);
  EXPECT_GT(coarse / fine, 3.4);
}

TEST_P(BulkTest, MonitorsAreInSiUnits) {
  const Outcome run = Run(kShearWave);
  const v1::Monitors& start = run.samples.front().monitors();
  EXPECT_NEAR(start.kinetic_energy(), (0.5 + 0.25) / 2, 1e-6);
  EXPECT_NEAR(start.mass(), 1.2 * 0.25, 1e-9);
  EXPECT_NEAR(start.max_speed(), std::hypot(std::cos(std::numbers::pi / 32), 0.5), 1e-6);
  EXPECT_NEAR(run.summary.mean_velocity().y().last(), 0.5, 1e-6);
  EXPECT_EQ(run.samples.back().time(), 1);
  EXPECT_EQ(run.summary.cells(), 8 * 32);
}

// In lattice units the force is 1e-8, under three times the momentum's last place.
TEST_P(BulkTest, ATinyForceIsDeliveredInFullAlongEachAxis) {
  for (const Vec3& way : {Vec3::Unit(0), Vec3::Unit(1), -1 * Vec3::Unit(2)}) {
    const auto list = [&](double size) {
      return absl::StrFormat("[%g, %g, %g]", size * way.x, size * way.y, size * way.z);
    };
    const Flows flows = Fields(R"(
domain: {min: [0, 0, 0], max: [2, 2, 2], cell_size: 1, periodic: [x, y, z]}
fluid: {density: 1, kinematic_viscosity: 0.1}
time: {end: 1000})",
                               {"initial.velocity=" + list(1), "acceleration=" + list(3e-6)});
    EXPECT_NEAR(Dot(Vec3::From(flows.last.velocity), way) - 1, 3e-3, 1e-5);
  }
}

TEST_P(BulkTest, KeepsItsMassAndMomentumForAMillionSteps) {
  const Outcome run =
      Run(kShearWave, {"domain.cell_size=0.125", "time.end=7000", "fluid.dynamic_viscosity=1e-7"});
  ASSERT_GT(run.summary.steps(), 1e6);
  EXPECT_NEAR(run.samples.back().monitors().mass() / run.samples.front().monitors().mass(), 1,
              1e-6);
  EXPECT_NEAR(run.summary.mean_velocity().y().last(), 0.5, 1e-4);
}

CUMULO_ON_CPU_AND_GPU(BulkTest);

}  // namespace
}  // namespace cumulo
