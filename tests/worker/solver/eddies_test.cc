#include <absl/strings/str_cat.h>

#include <numbers>

#include "tests/oracle/eddy_models.h"
#include "tests/worker/solver/bench.h"

namespace cumulo {
namespace {

using EddyTest = DeviceTest;

// Walls, open faces, a body and a sheet, so that many differences are one-sided.
constexpr char kStrained[] = R"yaml(
domain: {min: [0, 0, 0], max: [7, 1.3, 0.6], cell_size: 0.1}
fluid: {density: 1.2, kinematic_viscosity: 1}
boundaries: {x_min: wall, x_max: outlet, y_min: wall, y_max: slip, z_min: wall, z_max: wall}
bodies:
  - {name: block, box: {min: [2.8, 0.4, 0.2], max: [3.3, 0.9, 0.4]}}
  - {name: sheet, box: {min: [5, 0.51, 0], max: [6, 0.52, 0.4]}}
initial: {velocity: [0.2 * x + 0.1 * y, 0.3 * y - 0.2 * z, 0.1 * x + 0.1 * y - 0.5 * z]}
time: {end: 1}
)yaml";

TEST_P(EddyTest, TheFieldHoldsEachModelsFormulaUpToEverySurface) {
  for (const auto& [name, model] : oracle::EddyModels()) {
    Bench bench(device(), kStrained, {"solver.turbulence=" + name});
    const double wanted = 0.01 * model({{{0.2, 0.1, 0}, {0, 0.3, -0.2}, {0.1, 0.1, -0.5}}});
    ASSERT_GT(wanted, 1e-5) << name;
    EXPECT_LT(
        bench.Error(v1::QUANTITY_EDDY_VISCOSITY, [&](const Vec3&) { return Components{wanted}; }),
        2e-3 * wanted)
        << name;
  }
}

TEST_P(EddyTest, NoDifferenceReachesThroughASheet) {
  Bench bench(device(), kStrained,
              {"bodies=[{name: sheet, box: {min: [-1, 0.51, -1], max: [8, 0.52, 1]}}]",
               "initial.velocity=[0.2 * x + (y > 0.5), 0, -0.2 * z]", "solver.turbulence=wale"});
  const double wanted = 0.01 * oracle::EddyModels()["wale"]({{{0.2, 0, 0}, {}, {0, 0, -0.2}}});
  EXPECT_LT(
      bench.Error(v1::QUANTITY_EDDY_VISCOSITY, [&](const Vec3&) { return Components{wanted}; }),
      1e-3 * wanted);
}

constexpr char kOverAWall[] = R"yaml(
domain: {min: [0, 0, 0], max: [1, 0.25, 0.03125], cell_size: 0.015625, periodic: [x, z]}
fluid: {density: 1, kinematic_viscosity: 0.01}
boundaries: {y_min: wall, y_max: slip}
initial: {velocity: [y, 0, 0]}
solver: {turbulence: wale}
time: {end: 1}
)yaml";

TEST_P(EddyTest, OnlySmagorinskysModelActsInPureShear) {
  for (const char* name : {"wale", "qr", "amd"}) {
    Bench bench(device(), kOverAWall, {absl::StrCat("solver.turbulence=", name)});
    EXPECT_EQ(bench.Error(v1::QUANTITY_EDDY_VISCOSITY, [](const Vec3&) { return Components{0}; }),
              0);
  }
}

TEST_P(EddyTest, WalesViscosityGrowsAsTheCubeOfTheDistanceFromAWall) {
  Bench bench(device(), kOverAWall, {"initial.velocity=[y, 0, 0.01 * y * sin(2*pi*x)]"});
  const Image image = Must(
      bench.reader.Read(Block{0, {{{0, 0, 0}, {1, 16, 1}}}}, {v1::QUANTITY_EDDY_VISCOSITY}, 0));
  const auto& values = image.arrays[0].values;
  EXPECT_NEAR(std::log(values[10] / values[3]) / std::log(10.5 / 3.5), 3, 0.05);
}

TEST_P(EddyTest, TheWallsStressIncludesTheEddiesAndTheFieldsDoesNot) {
  // Smagorinsky's model raises the viscosity of this Couette flow by a half.
  const Settings couette = {"domain={min: [0, 0], max: [0.2, 1], cell_size: 0.1, periodic: [x]}",
                            "boundaries.y_max={wall: {velocity: [1, 0]}}",
                            "initial.velocity=[y, 0]",
                            "fluid.kinematic_viscosity=0.02",
                            "time.end=30",
                            "solver={turbulence: smagorinsky, turbulence_constant: 1}"};
  EXPECT_NEAR(Run(kOverAWall, couette).Face("y_min").force_x().last(), 0.2 * 0.03, 1e-5);
  Bench bench(device(), kOverAWall, couette);
  bench.nest.Advance(bench.setup.plan.steps);
  EXPECT_LT(bench.Error(
                v1::QUANTITY_VISCOUS_STRESS,
                [](const Vec3&) { return Components{0, 0, 0, 0.02, 0, 0}; }, 3),
            1e-4);
}

constexpr char kRipple[] = R"yaml(
parameters: {n: 1, a: 0.1}
domain: {min: [0, 0], max: [64, 64], cell_size: 1, periodic: [x, y]}
fluid: {density: 1, kinematic_viscosity: 0.02}
initial: {velocity: [1 + a * sin(2*pi*n*x/64) * cos(2*pi*n*y/64), -a * cos(2*pi*n*x/64) * sin(2*pi*n*y/64)]}
time: {end: 2}
)yaml";

TEST_P(EddyTest, TheCurvatureIsTheVelocitysSecondDerivative) {
  const double k = 2 * std::numbers::pi / 64;
  Bench bench(device(), kRipple);
  EXPECT_LT(bench.Error(v1::QUANTITY_VELOCITY_CURVATURE,
                        [&](const Vec3& p) {
                          return Components{-0.1 * k * k * std::sin(k * p.x) * std::cos(k * p.y),
                                            0.1 * k * k * std::cos(k * p.x) * std::sin(k * p.y), 0};
                        }),
            2e-3 * 0.1 * k * k);
}

TEST_P(EddyTest, TheResolutionIndicatorsFollowTheWaveNumberSquared) {
  const auto largest = [&](const std::string& parameters) {
    Bench bench(device(), kRipple, {"parameters=" + parameters, "fluid.kinematic_viscosity=0.5"});
    bench.nest.Advance(30);
    const Image image = Must(
        bench.reader.Read(Block{0, {{{}, {64, 64, 1}}}}, {v1::QUANTITY_RESOLUTION_INDICATORS}, 0));
    std::array<double, 4> sizes = {};
    for (size_t i = 0; i < 4 * 64 * 64; ++i)
      sizes[i % 4] = std::max<double>(sizes[i % 4], image.arrays[0].values[i]);
    return sizes;
  };
  const auto longer = largest("{n: 1, a: 0.1}"), shorter = largest("{n: 2, a: 0.1}");
  for (int i = 0; i < 3; ++i) EXPECT_NEAR(shorter[i] / longer[i], 4, 0.3) << i;
  EXPECT_THAT(largest("{n: 1, a: 0}"), testing::Each(testing::Lt(1e-6)));
}

TEST_P(EddyTest, AGridThatIsTooCoarseGetsAWarning) {
  EXPECT_THAT(Run(kRipple, {"parameters.n=4"}).summary.warnings(), testing::IsEmpty());
  const auto warnings = Run(kRipple, {"parameters.n=12"}).summary.warnings();
  ASSERT_EQ(warnings.size(), 1);
  EXPECT_EQ(warnings[0].code(), "under_resolved");
  EXPECT_THAT(warnings[0].message(), testing::HasSubstr("5.3 cells long"));
}

CUMULO_ON_CPU_AND_GPU(EddyTest);

}  // namespace
}  // namespace cumulo
