#include <cmath>

#include "tests/worker/solver/harness.h"
#include "worker/kernels/kernel.h"
#include "worker/solver/fields.h"
#include "worker/solver/initial.h"

namespace cumulo {
namespace {

// On 40 cells a side, which fit no brick.
constexpr char kTaylorGreen[] = R"yaml(
domain: {min: [0, 0, 0], max: [2*pi, 2*pi, 2*pi], cell_size: 2*pi/40, periodic: [x, y, z]}
fluid: {density: 2, kinematic_viscosity: 0.01}
initial:
  velocity: ["sin(x) * cos(y) * cos(z)", "-cos(x) * sin(y) * cos(z)", 0]
  pressure: solve
time: {end: 0.02}
)yaml";

constexpr char kStartedDuct[] = R"yaml(
domain: {min: [0, 0], max: [7, 1], cell_size: 0.05}
fluid: {density: 2, kinematic_viscosity: 0.05}
boundaries:
  x_min: {inlet: {velocity: ["4 * y * (1 - y)", 0]}}
  x_max: {outlet: {pressure: 3}}
  y_min: wall
  y_max: wall
initial: {velocity: ["4 * y * (1 - y)", 0], pressure: Solve}
time: {end: 0.02}
)yaml";

double LargestPressureError(const Field& field, const std::function<double(const Vec3&)>& exact) {
  double largest = 0;
  ForEachFluidCell(field, [&](const Int3&, const Vec3& point, const Vec3&, double pressure) {
    largest = std::max(largest, std::abs(pressure - exact(point)));
  });
  return largest;
}

using StartTest = DeviceTest;

TEST_P(StartTest, TaylorGreenHasItsStressAtStepZero) {
  const auto setup = Must(MakeSetup(device(), ParseCase(kTaylorGreen, {"initial.pressure=0"}), {}));
  Nest nest(device(), setup);
  Must(Initialize(device(), setup, nest));
  const Level& level = nest.levels()[0];
  const auto cells = level.grid().slots() * level.grid().shape().cells();
  Buffer<float> plain(device(), cells * kBaseWords);
  device().Launch(CopyState{cells, 0, level.state(), 0, plain.data(), true});
  std::vector<float> words(plain.size());
  plain.Download(words);

  // The cumulant is this many times the rate of strain, in 1/s.
  const double factor = -2 * (setup.plan.viscosity + 1. / 6) * setup.plan.units.time;
  const CellBox box = {{}, setup.plan.lattice.size};
  for (int64_t i = 0; i < setup.plan.lattice.cells(); i += 7) {
    const auto [x, y, z] = setup.plan.lattice.Center(box.CellAt(i));
    const float* cell = &words[level.grid().IdOf(box.CellAt(i)) * kBaseWords];
    const double stretch = std::cos(x) * std::cos(y) * std::cos(z);
    const std::array strain = {stretch,
                               -stretch,
                               0.,
                               0.,
                               -std::sin(x) * std::cos(y) * std::sin(z) / 2,
                               std::cos(x) * std::sin(y) * std::sin(z) / 2};
    for (int k = 0; k < 6; ++k) ASSERT_NEAR(cell[kStress + k] / factor, strain[k], 5e-3);
  }
}

TEST_P(StartTest, TheStressSparesTheFirstStepsAJolt) {
  const v1::Case spec = ParseCase(kTaylorGreen, {"time.end=0.05"});
  const auto lost = [&](bool from_equilibrium) {
    const Flows flows = Solve(device(), spec, from_equilibrium);
    double ratio[2] = {};
    ForEachFluidCell(flows.first, [&](auto, auto, const Vec3& u, auto) { ratio[0] += Dot(u, u); });
    ForEachFluidCell(flows.last, [&](auto, auto, const Vec3& u, auto) { ratio[1] += Dot(u, u); });
    return 1 - ratio[1] / ratio[0];
  };
  const double exact = 6 * 0.01 * 0.05;
  EXPECT_NEAR(lost(false), exact, 0.03 * exact);
  EXPECT_GT(std::abs(lost(true) - exact), 0.03 * exact);
}

TEST_P(StartTest, SolvesForTaylorGreensPressureAtSecondOrder) {
  const auto error = [&](const std::string& cell_size) {
    return LargestPressureError(
        Fields(kTaylorGreen, {"domain.cell_size=" + cell_size}).first, [](const Vec3& p) {
          return 2 * (std::cos(2 * p.x) + std::cos(2 * p.y)) * (std::cos(2 * p.z) + 2) / 16;
        });
  };
  const double fine = error("2*pi/40");
  EXPECT_LT(fine, 0.015 * 0.75);
  EXPECT_GT(error("2*pi/20") / fine, 3.5);
}

TEST_P(StartTest, FindsADuctsPressureDropFromItsOutlet) {
  EXPECT_LT(LargestPressureError(Fields(kStartedDuct).first,
                                 [](const Vec3& p) { return 3 + 0.8 * (7 - p.x); }),
            1e-3 * 5.6);
}

TEST_P(StartTest, FindsAVortexsPressureRoundACylinderWithAMeanOfZero) {
  const Flows flows = Fields(R"yaml(
domain: {min: [-3, -3], max: [3, 3], cell_size: 0.04}
fluid: {density: 1, kinematic_viscosity: 0.01}
boundaries: {x_min: slip, x_max: slip, y_min: slip, y_max: slip}
bodies: [{name: core, cylinder: {center: [0, 0], radius: 0.5}}]
initial:
  velocity: ["-y * exp(-x^2 - y^2)", "x * exp(-x^2 - y^2)"]
  pressure: solve
time: {end: 0.02})yaml");
  const double far = flows.first.pressure[0];
  double sum = 0;
  ForEachFluidCell(flows.first, [&](const Int3&, const Vec3& p, const Vec3&, double pressure) {
    sum += pressure;
    if (Norm(p) > 0.8) {
      ASSERT_NEAR(pressure - far, -std::exp(-2 * Dot(p, p)) / 4, 3e-3);
    }
  });
  EXPECT_NEAR(sum / 150 / 150, 0, 1e-6);
}

TEST_P(StartTest, ReportsTheResidualAndRepeatsExactly) {
  const Settings settings = {"initial={velocity: [1, 0.1 * x, 0], pressure: solve}",
                             "time.end=0.01", "domain.cell_size=0.05"};
  const Outcome run = Run(kBusy, settings);
  EXPECT_GT(run.summary.pressure_solve().iterations(), 50);
  EXPECT_LT(run.summary.pressure_solve().residual(), 1e-5);
  EXPECT_EQ(run.samples[0].monitors().pressure_residual(), run.summary.pressure_solve().residual());
  EXPECT_FALSE(run.samples[1].monitors().has_pressure_residual());
  const auto alone = OpenDevice(GetParam(), 1);
  EXPECT_EQ(Bytes(Must(Simulate(*alone, ParseCase(kBusy, settings))).samples), Bytes(run.samples));
}

TEST_P(StartTest, AFlowThatNeedsNoPressureGetsNone) {
  const Outcome run = Run(kTaylorGreen, {"initial.velocity=[1, 0, 0]"});
  ASSERT_TRUE(run.summary.has_pressure_solve());
  EXPECT_EQ(run.summary.pressure_solve().iterations(), 0);
}

CUMULO_ON_CPU_AND_GPU(StartTest);

}  // namespace
}  // namespace cumulo
