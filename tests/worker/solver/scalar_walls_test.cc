#include "tests/worker/solver/scalar_bench.h"

namespace cumulo {
namespace {

using ScalarWalls = DeviceTest;

constexpr char kClosedBox[] = R"yaml(
domain: {min: [0, 0], max: [1, 0.25], cell_size: 0.03125}
fluid: {density: 1, kinematic_viscosity: 0.01, specific_heat: 2}
boundaries: {x_min: wall, x_max: wall, y_min: wall, y_max: wall}
scalars: [{name: c, diffusivity: 0.01}]
time: {end: 30}
output: {fields: none}
)yaml";

TEST_P(ScalarWalls, ACosineDecaysInAnInsulatedBoxThatKeepsItsTotal) {
  for (const double diffusivity : {0.1, 0.001}) {
    const Outcome run = Run(
        kClosedBox,
        {"scalars[0].initial=1 + cos(pi * x)", absl::StrCat("scalars[0].diffusivity=", diffusivity),
         absl::StrCat("time.end=", 0.1 / diffusivity), ProbesAlong({0, 0.1}, {1, 0.1}, 5)});
    const double left = std::exp(-0.1 * std::pow(std::numbers::pi, 2));
    EXPECT_LT(WorstProbe(run, [&](double x) { return 1 + left * std::cos(std::numbers::pi * x); }),
              1e-3);
    EXPECT_LT(ScalarExtremes(run).drift, 1e-6);
  }
}

TEST_P(ScalarWalls, ALinearProfileIsExactIntoTheCornersWhereverTheWallsLie) {
  for (const char* hot : {"value: 1", "flux: 0.04", "heat_flux: 0.08", "power: 0.08"}) {
    for (const char* variant : {"name=plain", "domain.cell_size=1/30", "boundaries.y_min=slip"}) {
      const Outcome run = Run(
          kClosedBox,
          {absl::StrCat("scalars[0].boundaries={y_min: {", hot, "}, y_max: {value: 0}}"), variant});
      EXPECT_NEAR(FluxOut(run, "y_max"), 0.04, 2e-5) << hot << variant;
      EXPECT_NEAR(run.Face("y_min").heat_flow().last(), -0.08, 4e-5) << hot << variant;
      EXPECT_NEAR(run.Face("y_min").surface_value().at("c").last(), 1, 1e-3) << hot << variant;
      EXPECT_EQ(FluxOut(run, "x_min"), 0);
    }
  }
}

TEST_P(ScalarWalls, CurvedWallsConductAtSecondOrder) {
  const double exact = 2 * std::numbers::pi * 0.2 / std::log(2.5);
  const auto errors = [&](const char* size) {
    const Outcome held =
        Run(kAnnulus, {size, "scalars[0].boundaries={inner: {value: 1}, outer: {value: 0}}"});
    const Outcome fed =
        Run(kAnnulus,
            {size, absl::StrFormat("scalars[0].boundaries={inner: {flux: %.9g}, outer: {value: 0}}",
                                   exact / (0.8 * std::numbers::pi))});
    EXPECT_NEAR(FluxOut(held, "inner"), -FluxOut(held, "outer"), 1e-4);
    return std::array{std::abs(FluxOut(held, "outer") / exact - 1),
                      std::abs(fed.Body("inner").surface_value().at("c").last() - 1)};
  };
  const std::array coarse = errors("domain.cell_size=0.1"), fine = errors("domain.cell_size=0.05");
  for (int i = 0; i < 2; ++i) {
    EXPECT_LT(fine[i], 0.005);
    EXPECT_GT(coarse[i] / fine[i], 3);
  }
}

TEST_P(ScalarWalls, ASphereInAShellGivesOffItsClosedFormAcrossLevels) {
  const Outcome run = Run(R"yaml(
domain: {min: [-1.1, -1.1, -1.1], max: [1.1, 1.1, 1.1], cell_size: 0.1}
fluid: {density: 1, kinematic_viscosity: 0.1}
bodies:
  - {name: inner, sphere: {center: [0.013, 0.007, 0], radius: 0.4}}
  - {name: outer, fluid: inside, sphere: {center: [0.013, 0.007, 0], radius: 1}}
refinement: [{level: 1, box: {min: [0, -0.5, -0.5], max: [0.5, 0.5, 0.5]}}]
scalars: [{name: c, diffusivity: 0.2, boundaries: {inner: {value: 1}, outer: {value: 0}}}]
time: {end: 2}
output: {fields: none}
)yaml");
  const double exact = 4 * std::numbers::pi * 0.2 / (1 / 0.4 - 1);
  EXPECT_NEAR(FluxOut(run, "outer") / exact, 1, 0.015);
  EXPECT_NEAR(FluxOut(run, "inner") / exact, -1, 0.015);
}

TEST_P(ScalarWalls, ASheetThinnerThanACellPartsItsTwoSides) {
  // The walls move, so that neither side is dropped as a pocket.
  const Settings sheet = {"bodies=[{name: sheet, box: {min: [0.49, -1], max: [0.495, 1]}}]",
                          "scalars[0].diffusivity=0.05",
                          "boundaries.y_max={wall: {velocity: [1e-6, 0]}}",
                          ProbesAlong({0.25, 0.1}, {0.75, 0.1}, 2)};
  Settings settings = sheet;
  settings.emplace_back("scalars[0].boundaries.x_min.value=1");
  EXPECT_LT(WorstProbe(Run(kClosedBox, settings), [](double side) { return 1 - side; }), 1e-3);
  settings = sheet;
  settings.emplace_back(
      "scalars[0].boundaries={x_min: {value: 0}, x_max: {value: 0}, sheet: {value: 1}}");
  const Outcome heated = Run(kClosedBox, settings);
  EXPECT_NEAR(FluxOut(heated, "x_min"), 0.05 * 0.25 / 0.49, 2e-5);
  EXPECT_NEAR(FluxOut(heated, "x_max"), 0.05 * 0.25 / 0.505, 2e-5);
}

TEST_P(ScalarWalls, PlatesReachTheirNusseltNumber) {
  // The Peclet number is 100 on twice the gap.
  const Outcome run = Run(R"yaml(
domain: {min: [0, 0], max: [9, 1], cell_size: 0.04}
fluid: {density: 1, kinematic_viscosity: 0.01}
boundaries: {x_min: {inlet: {velocity: ["6 * y * (1 - y)", 0]}}, x_max: outlet, y_min: wall, y_max: wall}
initial: {velocity: ["6 * y * (1 - y)", 0]}
scalars: [{name: c, diffusivity: 0.02, boundaries: {x_min: {value: 1}, y_min: {value: 0}, y_max: {value: 0}}}]
sections: [{name: first, point: [4, 0], normal: x}, {name: last, point: [7, 0], normal: x}]
time: {end: 20}
output: {fields: none}
)yaml");
  // The bulk value falls by Nusselt times the diffusivity, over the speed and the gap's square.
  const double decay = std::log(FluxOut(run, "first") / FluxOut(run, "last")) / 3;
  EXPECT_NEAR(decay / 0.02 * (1 + 0.02 * decay) / 7.54, 1, 0.01);
}

TEST_P(ScalarWalls, TheLogLawPassesHeatAtItsFrictionVelocity) {
  const Outcome run = Run(R"yaml(
domain: {min: [0, 0], max: [0.25, 1], cell_size: 0.0625, periodic: [x]}
fluid: {density: 1, kinematic_viscosity: 1e-6}
boundaries: {y_min: wall, y_max: slip}
initial: {velocity: [1, 0]}
scalars: [{name: c, diffusivity: 1e-6, boundaries: {y_min: {value: 1}}}]
time: {end: 0.02}
output: {fields: none}
)yaml");
  // Kader's logarithmic layer at a Prandtl number of one, half a cell from the wall.
  const double friction_velocity = std::sqrt(run.Face("y_min").force_x().last() / 0.25);
  const double profile = 2.12 * std::log(friction_velocity * 0.03125 / 1e-6) + 2.55 * 2.55;
  EXPECT_NEAR(-FluxOut(run, "y_min") / 0.25 / (friction_velocity / profile), 1, 0.01);
}

TEST_P(ScalarWalls, ASpinningWallInAStreamIsStableWithNoLimiter) {
  for (const char* diffusivity : {"2e-5", "0"}) {
    const Outcome run = Run(R"yaml(
domain: {min: [0, 0], max: [0.12, 0.05], cell_size: 0.002}
fluid: {density: 1.2, kinematic_viscosity: 1.5e-5}
boundaries: {x_min: {inlet: {speed: 0.1}}, x_max: outlet, y_min: wall, y_max: wall}
bodies: [{name: rod, cylinder: {center: [0.05, 0.025], radius: 0.006}, surface: {wall: {rotation: {rpm: 200}}}}]
scalars: [{name: c, limiter: false, boundaries: {x_min: {value: 20 * y}}}]
time: {end: 8}
output: {fields: none}
)yaml",
                            {absl::StrCat("scalars[0].diffusivity=", diffusivity)});
    EXPECT_LT(run.samples.back().scalars(0).highest(), 2) << diffusivity;
  }
}

TEST_P(ScalarWalls, ABuoyantLayerThinnerThanACellPassesWhatFreeConvectionWould) {
  const Outcome run = Run(R"yaml(
domain: {min: [0, 0], max: [2, 2], cell_size: 0.2}
fluid: {density: 1.2, kinematic_viscosity: 1.5e-5}
boundaries: {x_min: wall, x_max: {wall: {model: resolved}}, y_min: wall, y_max: wall}
scalars:
  - name: c
    diffusivity: 2.1e-5
    buoyancy: {expansion: 1 / 293}
    boundaries: {x_min: {value: 20}, x_max: {value: 20}, y_min: {value: 20}, y_max: {value: 20}}
time: {end: 0.5}
output: {fields: none}
)yaml");
  // Over the flux at a Nusselt number of the Rayleigh number's cube root.
  const auto share = [&](const char* face) {
    return -FluxOut(run, face) / 2 / (20 * 2.1e-5 * std::cbrt(9.81 / 293 * 20 / (1.5e-5 * 2.1e-5)));
  };
  EXPECT_NEAR(share("y_min"), 0.15, 0.005);
  EXPECT_NEAR(share("x_min"), 0.105, 0.005);
  for (const char* face : {"y_max", "x_max"})
    EXPECT_NEAR(-FluxOut(run, face) / 2 / (20 * 2.1e-5 / 0.1), 1, 0.05);
}

TEST_P(ScalarWalls, FluidThatAnOutletDrawsInHasItsValue) {
  const Outcome run = Run(
      kClosedBox, {"boundaries.x_min=outlet", "boundaries.x_max={inlet: {velocity: [1, 0]}}",
                   "time.end=12", "scalars[0].boundaries={x_min: {value: 7}, x_max: {value: 7}}"});
  EXPECT_NEAR(run.samples.back().scalars(0).lowest(), 7, 0.01);
  EXPECT_NEAR(FluxOut(run, "x_min"), -7 * 0.25, 0.01);
}

CUMULO_ON_CPU_AND_GPU(ScalarWalls);

}  // namespace
}  // namespace cumulo
