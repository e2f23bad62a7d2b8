#include <numbers>

#include "tests/oracle/population_solver.h"
#include "tests/worker/solver/bench.h"

namespace cumulo {
namespace {

constexpr double kWave = 2 * std::numbers::pi;

using QuantitiesTest = DeviceTest;

// Differences of second order are exact for it.
constexpr char kQuadratic[] = R"yaml(
domain: {min: [0, 0, 0], max: [1.7, 1.1, 0.6], cell_size: 0.05}
fluid: {density: 1.2, kinematic_viscosity: 0.01}
boundaries: {x_min: wall, x_max: outlet, y_min: wall, y_max: slip, z_min: wall, z_max: wall}
bodies: [{name: ball, sphere: {center: [0.8, 0.5, 0.3], radius: 0.14}}]
initial: {velocity: [y^2 + x * z, z^2 - x * y, x^2], pressure: 0.3 * x - y}
time: {end: 1}
)yaml";

TEST_P(QuantitiesTest, TheInitialFlowReadsBackInAnyBox) {
  for (const char* fields : {"{}", "{stride: 3, box: {min: [0.5, 0.3, 0], max: [2, 0.9, 0.4]}}"}) {
    Bench bench(device(), kQuadratic, {std::string("output.fields=") + fields});
    const Exact velocity = [](const Vec3& p) {
      return Components{p.y * p.y + p.x * p.z, p.z * p.z - p.x * p.y, p.x * p.x};
    };
    const Exact pressure = [](const Vec3& p) { return Components{0.3 * p.x - p.y}; };
    EXPECT_LT(bench.Error(v1::QUANTITY_VELOCITY, velocity), 2e-6);
    EXPECT_LT(bench.Error(v1::QUANTITY_PRESSURE, pressure), 2e-6);
  }
}

TEST_P(QuantitiesTest, VorticityAndQAreOfSecondOrderUpToWallsAndFaces) {
  Bench bench(device(), kQuadratic);
  const Exact vorticity = [](const Vec3& p) { return Components{-2 * p.z, -p.x, -3 * p.y}; };
  const Exact q = [](const Vec3& p) {
    return Components{-(p.z * p.z + p.x * p.x) / 2 + 2 * p.y * p.y - 2 * p.x * p.x};
  };
  EXPECT_LT(bench.Error(v1::QUANTITY_VORTICITY, vorticity), 1e-4);
  EXPECT_LT(bench.Error(v1::QUANTITY_Q_CRITERION, q), 3e-4);
}

constexpr char kCouette[] = R"yaml(
domain: {min: [0, 0], max: [0.2, 0.5], cell_size: 0.025, periodic: [x]}
fluid: {density: 1.2, dynamic_viscosity: 0.06}
boundaries: {y_min: wall, y_max: {wall: {velocity: [2, 0]}}}
initial: {velocity: [4 * y, 0]}
time: {end: 2}
)yaml";

TEST_P(QuantitiesTest, CouetteFlowHasTheStrainOfItsWalls) {
  Bench bench(device(), kCouette);
  bench.nest.Advance(bench.setup.plan.steps);
  const Exact stress = [](const Vec3&) { return Components{0, 0, 0, 0.06 * 4, 0, 0}; };
  EXPECT_LT(bench.Error(v1::QUANTITY_VISCOUS_STRESS, stress, 3), 1e-4);
  // The moving wall leaves a little normal stress in the cells next to it.
  EXPECT_LT(bench.Error(v1::QUANTITY_VISCOUS_STRESS, stress), 1e-2);
  EXPECT_LT(bench.Error(v1::QUANTITY_VORTICITY, [](const Vec3&) { return Components{0, 0, -4}; }),
            0.02);
}

TEST_P(QuantitiesTest, NoDifferenceReachesThroughASheet) {
  Bench bench(device(), kCouette,
              {"bodies=[{name: sheet, box: {min: [-1, 0.249], max: [1, 0.251]}}]",
               "initial.velocity=[4 * y + (y - 0.25) / abs(y - 0.25), 0]"});
  EXPECT_LT(bench.Error(v1::QUANTITY_VORTICITY, [](const Vec3&) { return Components{0, 0, -4}; }),
            1e-4);
}

// A slow plane wave across k = (1, 2, 1), which just decays, on a drift.
constexpr char kWaveOnADrift[] = R"yaml(
parameters: {a: 1}
domain: {min: [0, 0, 0], max: [1, 1, 1], cell_size: 1 / 40, periodic: [x, y, z]}
fluid: {density: 1.2, kinematic_viscosity: 0.005}
initial:
  velocity:
    - 2 + 0.3 * a * sin(2*pi*(x + 2*y + z))
    - -3 + 0.1 * a * sin(2*pi*(x + 2*y + z))
    - 4 - 0.5 * a * sin(2*pi*(x + 2*y + z))
time: {end: 0.05}
)yaml";

TEST_P(QuantitiesTest, AWaveHasAllSixStresses) {
  Bench bench(device(), kWaveOnADrift, {"fluid.kinematic_viscosity=0.1", "time.end=0.01"});
  bench.nest.Advance(bench.setup.plan.steps);
  const double size = 1.2 * 0.1 * kWave * std::exp(-0.1 * 6 * kWave * kWave * 0.01);
  const Exact stress = [&](const Vec3& p) {
    Components shape = {0.6, 0.4, -1, 0.7, -0.9, -0.2};
    for (double& part : shape) part *= size * std::cos(kWave * (p.x + 2 * p.y + p.z));
    return shape;
  };
  EXPECT_LT(bench.Error(v1::QUANTITY_VISCOUS_STRESS, stress), 0.03 * size);
}

TEST_P(QuantitiesTest, HigherCumulantsVanishInAUniformFlow) {
  Bench bench(device(), kWaveOnADrift, {"parameters.a=0", "domain.cell_size=0.2"});
  const Exact zeros = [](const Vec3&) { return Components(17); };
  EXPECT_LT(bench.Error(v1::QUANTITY_HIGHER_CUMULANTS, zeros), 2e-7);
  bench.nest.Advance(3);
  EXPECT_LT(bench.Error(v1::QUANTITY_HIGHER_CUMULANTS, zeros), 2e-7);
}

// A moment is the sum, over the subsets that hold its first factor, of their cumulant times the
// moment of the rest.
double CumulantOf(const PopulationSolver& oracle, const Int3& cell, const std::vector<int>& axes) {
  double cumulant = oracle.Moment(cell, axes);
  for (unsigned subset = 1; subset < (1U << axes.size()) - 1; subset += 2) {
    std::array<std::vector<int>, 2> parts;
    for (size_t i = 0; i < axes.size(); ++i) parts[subset >> i & 1].push_back(axes[i]);
    cumulant -= CumulantOf(oracle, cell, parts[1]) * oracle.Moment(cell, parts[0]);
  }
  return cumulant;
}

TEST_P(QuantitiesTest, HigherCumulantsAreThoseOfThePopulationSolver) {
  Bench bench(device(), kWaveOnADrift,
              {"parameters.a=10", "domain.cell_size=0.2", "solver={mach: 0.3, turbulence: none}",
               "time.end=1"});
  Must(WriteEquilibrium(device(), bench.setup, bench.nest));
  const Plan& plan = bench.setup.plan;
  PopulationSolver oracle(plan.lattice.size, plan.viscosity);
  ForEachFluidCell(bench.Flow(), [&](const Int3& cell, const Vec3&, const Vec3& u, double) {
    oracle.Set(cell, 1, u / plan.units.velocity());
  });
  for (int step = 0; step < 3; ++step) oracle.Step();
  bench.nest.Advance(3);

  const Int3 cell = {0, 2, 4};
  const Image image =
      Must(bench.reader.Read(Block{0, {{cell, {1, 1, 1}}}}, {v1::QUANTITY_HIGHER_CUMULANTS}, 0));
  const Image::Array& array = image.arrays[0];
  ASSERT_EQ(std::set(array.component_names.begin(), array.component_names.end()).size(), 17);
  for (int k = 0; k < 17; ++k) {
    std::vector<int> axes;
    for (const char letter : array.component_names[k]) axes.push_back(letter - 'x');
    const double wanted = CumulantOf(oracle, cell, axes) * std::pow(3, 0.5 * axes.size());
    EXPECT_GT(std::abs(wanted), 1e-5) << array.component_names[k];
    EXPECT_NEAR(array.values[k], wanted, 3e-7) << array.component_names[k];
  }
}

CUMULO_ON_CPU_AND_GPU(QuantitiesTest);

}  // namespace
}  // namespace cumulo
