#include "tests/worker/solver/scalar_bench.h"

namespace cumulo {
namespace {

using ScalarTransport = DeviceTest;

constexpr char kDrift[] = R"yaml(
domain: {min: [0, 0], max: [2, 1], cell_size: 0.03125, periodic: [x, y]}
fluid: {density: 1, kinematic_viscosity: 0.001}
initial: {velocity: [1, 0.25]}
scalars: [{name: c, diffusivity: 0.002, initial: "exp(-((x - 0.5)^2 + (y - 0.375)^2) / 0.0128)"}]
time: {end: 1}
output: {fields: none}
)yaml";

double GaussianError(const Outcome& run) {
  constexpr double kFirst = 0.0064, kLast = kFirst + 2 * 0.002;
  return WorstProbe(run, [](double along) {
    return kFirst / kLast * std::exp(-std::pow(0.6 * along - 0.3, 2) / (2 * kLast));
  });
}

TEST_P(ScalarTransport, AGaussianDriftsAndSpreadsAtSecondOrder) {
  const std::string probes = ProbesAlong({1.2, 0.625}, {1.8, 0.625}, 13);
  const double coarse = GaussianError(Run(kDrift, {probes, "domain.cell_size=1/64"}));
  const double fine = GaussianError(Run(kDrift, {probes, "domain.cell_size=1/128"}));
  EXPECT_LT(fine, 0.004);
  EXPECT_GT(coarse / fine, 3.5);
}

TEST_P(ScalarTransport, AGaussianCrossesSeamsAsWellAsItCrossesCoarseCells) {
  const Settings settings = {ProbesAlong({1.2, 0.625}, {1.8, 0.625}, 13), "domain.cell_size=1/64"};
  Settings refined = settings;
  refined.emplace_back("refinement=[{level: 2, box: {min: [0.9, 0.4], max: [1.1, 0.6]}}]");
  const Outcome run = Run(kDrift, refined);
  EXPECT_LT(GaussianError(run), GaussianError(Run(kDrift, settings)));
  EXPECT_LT(ScalarExtremes(run).drift, 1e-6);
}

TEST_P(ScalarTransport, TheLimiterKeepsATopHatInItsRange) {
  Settings settings = {"scalars[0].initial=300 + 5 * (abs(x - 0.5) < 0.2 && abs(y - 0.5) < 0.2)",
                       "scalars[0].diffusivity=3e-6"};
  const Outcome run = Run(kDrift, settings);
  const ScalarExtremes limited(run);
  EXPECT_GT(limited.lowest, 300 - 5e-3);
  EXPECT_LT(limited.highest, 305 + 5e-3);
  EXPECT_GT(run.samples.back().scalars(0).highest(), 304.9);
  settings.emplace_back("scalars[0].limiter=false");
  EXPECT_LT(ScalarExtremes(Run(kDrift, settings)).lowest, 299.5);
}

TEST_P(ScalarTransport, AStirredVesselKeepsItsTotalAndItsRange) {
  for (const char* variant :
       {"name=plain", "fluid.kinematic_viscosity=1e-6", "solver.precision=double",
        "refinement=[{level: 1, box: {min: [0, -0.3], max: [0.8, 0.5]}}]"}) {
    const ScalarExtremes found(
        Run(kAnnulus, {"bodies[0].surface={wall: {rotation: {rpm: 20}}}",
                       "scalars[0].initial=x > 0.2", "scalars[0].diffusivity=0", variant}));
    EXPECT_LT(found.drift, 1e-6) << variant;
    EXPECT_GT(found.lowest, -1e-3) << variant;
    EXPECT_LT(found.highest, 1 + 1e-3) << variant;
  }
}

// The lattice counts from the usual value in the domain, which here is that outside the vessel.
TEST_P(ScalarTransport, AUniformValueStaysUniformInAnyFlow) {
  constexpr char kPipe[] = R"yaml(
domain: {min: [0, -1, -1], max: [2, 1, 1], cell_size: 0.08}
fluid: {density: 1, kinematic_viscosity: 0.03}
boundaries: {x_min: {inlet: {velocity: [1, 0, 0]}}, x_max: outlet}
bodies:
  - {name: pipe, fluid: inside, cylinder: {center: [0, 0.01, 0], radius: 0.6, axis: x}}
  - {name: ball, sphere: {center: [0.7, 0.1, 0], radius: 0.25}}
acceleration: [0, 0.3, 0.1]
scalars: [{name: c, diffusivity: 1e-6, limiter: false, initial: "y^2 + z^2 < 0.5 ? 1 : -1"}]
time: {end: 1}
output: {fields: none}
)yaml";
  for (const char* variant :
       {"name=plain", "solver={collision: cumulant4_advection, turbulence: wale}",
        "solver.collision=trt", "solver.precision=mixed",
        "solver={collision: cumulant4, precision: double}", "fluid.kinematic_viscosity=1e-6",
        "acceleration=[y, z, 0]", "absorbing_layers=[{faces: x_max, thickness: 0.4}]",
        "zones=[{name: sieve, sphere: {center: [1.3, 0, 0], radius: 0.3}, porous: {darcy: 1000}}]",
        "rotating_frame={axis: x, rpm: 5}"}) {
    const ScalarExtremes found(Run(kPipe, {variant}));
    EXPECT_NEAR(found.lowest, 1, 1e-3) << variant;
    EXPECT_NEAR(found.highest, 1, 1e-3) << variant;
  }
}

TEST_P(ScalarTransport, APuffOfAFewCellsHasItsTotalInAnyUnit) {
  for (const double peak : {1e-12, 1e12}) {
    const Outcome run =
        Run(kDrift, {"domain.cell_size=1/512", "time.end=0.001",
                     absl::StrCat("scalars[0].initial=", peak,
                                  " * exp(-((x - 0.311)^2 + (y - 0.402)^2) / 0.003^2)")});
    EXPECT_NEAR(run.samples.back().scalars(0).total() / (peak * std::numbers::pi * 9e-6), 1, 1e-5);
  }
}

TEST_P(ScalarTransport, AChannelDispersesAsTaylorAndArisFound) {
  const Outcome run = Run(R"yaml(
domain: {min: [0, 0], max: [64, 1], cell_size: 0.0625, periodic: [x]}
fluid: {density: 1, kinematic_viscosity: 0.05}
boundaries: {y_min: wall, y_max: wall}
acceleration: [0.6, 0]
initial: {velocity: ["6 * y * (1 - y)", 0]}
scalars: [{name: c, diffusivity: 0.05, initial: "cos(pi * x / 32)"}]
time: {end: 12}
output: {fields: none}
)yaml");
  const v1::Sample &first = run.samples[run.samples.size() / 3], &last = run.samples.back();
  const double rate = std::log(first.scalars(0).highest() / last.scalars(0).highest()) /
                      (last.time() - first.time());
  EXPECT_NEAR(rate / std::pow(std::numbers::pi / 32, 2) / (0.05 * (1 + 400. / 210)), 1, 0.02);
}

constexpr char kStream[] = R"yaml(
domain: {min: [0, 0], max: [1, 0.0625], cell_size: 0.015625}
fluid: {density: 1, kinematic_viscosity: 0.01, specific_heat: 4}
boundaries: {x_min: {inlet: {velocity: [1, 0]}}, x_max: outlet, y_min: slip, y_max: slip}
initial: {velocity: [1, 0]}
scalars: [{name: c, diffusivity: 0.01}]
time: {end: 2.5}
output: {fields: none}
)yaml";

TEST_P(ScalarTransport, AStreamAgainstAValueMakesAnExponential) {
  const Outcome run =
      Run(kStream, {"boundaries.x_max={inlet: {velocity: [1, 0]}}", "scalars[0].diffusivity=0.2",
                    "scalars[0].boundaries.x_max.value=1", ProbesAlong({0, 0.03}, {1, 0.03}, 11)});
  EXPECT_LT(WorstProbe(run, [](double x) { return std::expm1(5 * x) / std::expm1(5); }), 2e-3);
}

TEST_P(ScalarTransport, AFrontFromAnInletFollowsOgataAndBanks) {
  const Outcome run = Run(kStream, {"scalars[0].boundaries.x_min.value=1", "time.end=0.5",
                                    ProbesAlong({0, 0.03}, {1, 0.03}, 21)});
  const auto exact = [](double x) {
    const double width = 2 * std::sqrt(0.01 * 0.5);
    return (std::erfc((x - 0.5) / width) + std::exp(x / 0.01) * std::erfc((x + 0.5) / width)) / 2;
  };
  EXPECT_LT(WorstProbe(run, exact), 0.005);
}

TEST_P(ScalarTransport, ABlobLeavesWithoutPilingUp) {
  const Outcome run =
      Run(kStream, {"scalars[0].initial=exp(-(x - 0.6)^2 / 0.01)", "scalars[0].diffusivity=1e-6",
                    "scalars[0].limiter=false", "time.end=0.9"});
  EXPECT_LT(ScalarExtremes(run).highest, 1.01);
  EXPECT_NEAR(run.samples.back().scalars(0).highest(), 0, 0.005);
  EXPECT_NEAR(run.samples.back().scalars(0).lowest(), 0, 0.005);
}

TEST_P(ScalarTransport, WhatASourceAddsCrossesEverySectionBehindIt) {
  const Outcome run =
      Run(kStream, {"zones=[{name: leak, sphere: {center: [0.3, 0.03], radius: 0.02}}]",
                    "sections=[{name: cut, point: [0.9, 0], normal: x}]", "scalars[0].initial=20",
                    "scalars[0].sources.leak.power=12",
                    "refinement=[{level: 1, box: {min: [0.3, 0], max: [0.5, 1]}}]"});
  const double inflow = FluxOut(run, "x_min");
  EXPECT_NEAR(inflow, -20 * 0.0625, 1e-4);
  EXPECT_NEAR(run.summary.zones().at("leak").scalar_flux().at("c").last(), -3, 1e-4);
  EXPECT_NEAR(FluxOut(run, "cut") + inflow, 3, 0.015);
  EXPECT_NEAR(run.Face("x_max").heat_flow().last(), 12, 0.06);
}

TEST_P(ScalarTransport, AZoneDecaysItsOwnCellsHoweverSlowly) {
  const Outcome run = Run(kStream, {"zones=[{name: filter, box: {min: [0.2, -1], max: [0.7, 1]}}]",
                                    "scalars[0].initial=3", "scalars[0].diffusivity=1e-4",
                                    "scalars[0].sources.filter.decay=2"});
  EXPECT_NEAR(FluxOut(run, "x_max") / FluxOut(run, "x_min"), -std::exp(-1), 1e-3);

  // Each step takes less than the last place of FP32.
  const Outcome slow = Run(
      kDrift, {"zones=[{name: all, box: {min: [0, 0], max: [2, 1]}}]", "initial={}",
               "domain.cell_size=0.125", "scalars[0].initial=x > 1.4", "scalars[0].diffusivity=0",
               "scalars[0].sources.all.decay=2e-8", "time.end=5000"});
  EXPECT_NEAR(slow.samples.back().scalars(0).total() / slow.samples[0].scalars(0).total() - 1,
              -1e-4, 1e-5);
}

TEST_P(ScalarTransport, EachVehicleGivesOffItsRate) {
  const Outcome run = Run(R"yaml(
domain: {min: [0, 0], max: [60, 12], cell_size: 0.5, periodic: [x]}
fluid: {density: 1.2, kinematic_viscosity: 0.05}
boundaries: {y_min: wall, y_max: wall}
zones: [{name: lane, traffic: {points: [[0, 6], [60, 6]], vehicles: 3, speed_limit: 8}}]
scalars: [{name: c, diffusivity: 0.01, sources: {lane: {rate: 2}}}]
time: {end: 10}
output: {fields: none}
)yaml");
  EXPECT_NEAR(run.samples.back().scalars(0).total(), 3 * 2 * 10, 0.6);
  EXPECT_GE(ScalarExtremes(run).lowest, -1e-4);
}

TEST_P(ScalarTransport, EddiesSpreadItByTheTurbulentPrandtlNumber) {
  // Smagorinsky's viscosity in a uniform shear of 2/s is twice the square of 0.5 cells.
  const auto rate = [&](const char* prandtl) {
    const Outcome run = Run(R"yaml(
domain: {min: [0, 0], max: [0.25, 1], cell_size: 0.0625, periodic: [x]}
fluid: {density: 1, kinematic_viscosity: 0.002}
boundaries: {y_min: {wall: {model: resolved}}, y_max: {wall: {velocity: [2, 0], model: resolved}}}
initial: {velocity: [2 * y, 0]}
solver: {turbulence: smagorinsky, turbulence_constant: 0.5}
scalars: [{name: c, diffusivity: 0.001, initial: cos(pi * y)}]
time: {end: 10}
output: {fields: none}
)yaml",
                            {absl::StrCat("scalars[0].turbulent_prandtl=", prandtl)});
    return std::log(run.samples[0].scalars(0).highest() / run.samples.back().scalars(0).highest()) /
           10 / std::pow(std::numbers::pi, 2);
  };
  constexpr double kEddies = 2 * 0.03125 * 0.03125;
  EXPECT_NEAR(rate("1") / (0.001 + kEddies), 1, 0.02);
  EXPECT_NEAR(rate("0.5") / (0.001 + 2 * kEddies), 1, 0.02);
}

CUMULO_ON_CPU_AND_GPU(ScalarTransport);

}  // namespace
}  // namespace cumulo
