#include <absl/strings/str_format.h>

#include "tests/worker/solver/harness.h"

namespace cumulo {
namespace {

using OpenFaceTest = DeviceTest;

constexpr char kDuct[] = R"yaml(
domain: {min: [0, 0], max: [3, 1], cell_size: 0.05}
fluid: {density: 2, kinematic_viscosity: 0.05}
boundaries:
  x_min: {inlet: {velocity: ["4 * y * (1 - y)", 0]}}
  x_max: outlet
  y_min: wall
  y_max: wall
probes: [{name: front, point: [0.5, 0.5]}, {name: back, point: [3, 0.5]}]
time: {end: 40, average_from: 35}
)yaml";

Vec3 Parabola(const Vec3& p) { return {4 * p.y * (1 - p.y), 0, 0}; }

TEST_P(OpenFaceTest, ALaminarDuctKeepsItsProfileAndPressureDrop) {
  EXPECT_LT(RelativeError(Fields(kDuct).last, Parabola), 0.01);
  const Outcome run = Run(kDuct);
  const double gradient = 8 * 2 * 0.05;
  EXPECT_NEAR(run.Probe("front").pressure().mean(), 2.5 * gradient, 0.02);
  EXPECT_NEAR(run.Probe("back").pressure().mean(), 0, 0.01);
}

TEST_P(OpenFaceTest, BloodAndCreepingFlowRunWithAllDefaults) {
  constexpr char kVessel[] = R"yaml(
parameters: {width: 0.004, speed: 0.7, reynolds: 850, seconds: 0.2}
domain: {min: [0, 0], max: [2 * width, width], cell_size: width / 20}
fluid: {density: 1060, kinematic_viscosity: speed * width / reynolds}
boundaries:
  x_min: {inlet: {velocity: ["4 * speed * y / width * (1 - y / width)", 0]}}
  x_max: outlet
  y_min: wall
  y_max: wall
probes: [{name: middle, point: [width, width / 2]}]
time: {end: seconds})yaml";
  EXPECT_NEAR(Run(kVessel).Probe("middle").velocity_x().last(), 0.7, 0.01);
  const Outcome creeping = Run(kVessel, {"parameters.reynolds=0.01", "parameters.seconds=3e-4"});
  EXPECT_NEAR(creeping.Probe("middle").velocity_x().last(), 0.7, 0.01);
}

TEST_P(OpenFaceTest, AnInletBringsItsWholeFlowAtAnyReynoldsNumberAndWallDistance) {
  for (const char* viscosity : {"0.05", "1e-6"}) {
    const Outcome run =
        Run(kDuct, {"domain={min: [0, 0, 0], max: [2, 0.52, 0.33], cell_size: 0.05}",
                    "boundaries.z_min=wall", "boundaries.z_max=slip", "probes=[]",
                    "boundaries.x_min.inlet.velocity=[1, 0, 0]", "time={end: 8}",
                    std::string("fluid.kinematic_viscosity=") + viscosity});
    EXPECT_NEAR(run.Face("x_min").flow_rate().mean() / (0.52 * 0.33), -1, 1e-5);
    EXPECT_NEAR(run.Face("x_max").flow_rate().mean() / (0.52 * 0.33), 1, 2e-3);
  }
}

TEST_P(OpenFaceTest, PressureDrivesAChannel) {
  const Flows flows = Fields(kDuct, {"boundaries.x_min={outlet: {pressure: 2.4}}"});
  EXPECT_LT(RelativeError(flows.last, Parabola), 0.005);
  const Flows fast = Fields(kDuct, {"boundaries.x_min={outlet: {pressure: 0.24}}",
                                    "fluid.kinematic_viscosity=0.005", "time={end: 160}"});
  EXPECT_LT(RelativeError(fast.last, Parabola), 0.015);
}

TEST_P(OpenFaceTest, AConstantPressureOffsetChangesNoVelocity) {
  const Outcome plain = Run(kDuct, {"time={end: 4}"});
  const Outcome raised = Run(kDuct, {"time={end: 4}", "boundaries.x_max.outlet.pressure=101325"});
  EXPECT_EQ(raised.Probe("front").velocity_x().last(), plain.Probe("front").velocity_x().last());
  EXPECT_NEAR(raised.Probe("front").pressure().last() - plain.Probe("front").pressure().last(),
              101325, 1e-6);
  EXPECT_EQ(raised.Face("y_min").force_y().last(), plain.Face("y_min").force_y().last());
}

constexpr char kStream[] = R"(
domain: {min: [0, 0, 0], max: [2, 0.5, 0.4], cell_size: 0.05}
fluid: {density: 1, kinematic_viscosity: 1e-5}
boundaries:
  x_min: {inlet: {velocity: [1, 0, 0]}}
  x_max: outlet
  y_min: slip
  y_max: {inlet: {velocity: [1, 0, 0]}}
  z_min: {wall: {velocity: [1, 0, 0]}}
  z_max: outlet
initial: {velocity: [1, 0, 0]}
time: {end: 2}
)";

TEST_P(OpenFaceTest, AUniformStreamPassesEveryKindOfEdgeAndCornerUnchanged) {
  for (const char* viscosity : {"0.05", "1e-5"}) {
    const Flows flows = Fields(kStream, {std::string("fluid.kinematic_viscosity=") + viscosity});
    EXPECT_LT(RelativeError(flows.last, [](const Vec3&) { return Vec3{1, 0, 0}; }), 1e-5);
  }
}

TEST_P(OpenFaceTest, AnInletStartsSmoothlyAndItsSoundLeaves) {
  const Outcome run =
      Run(kDuct, {"boundaries.y_min=slip", "boundaries.y_max=slip", "time={end: 8}",
                  "boundaries.x_min.inlet.velocity=[1, 0]", "fluid.kinematic_viscosity=1e-4"});
  EXPECT_GT(run.samples[1].boundaries(0).flow_rate(), -0.05);
  EXPECT_NEAR(run.Probe("front").velocity_x().mean(), 1, 1e-4);
  EXPECT_LT(run.Probe("front").pressure().rms(), 1e-3);
}

TEST_P(OpenFaceTest, BalancedInletsKeepTheMass) {
  const Outcome run = Run(kDuct, {"boundaries.x_max={inlet: {velocity: [0.6664, 0]}}"});
  EXPECT_NEAR(run.samples.back().monitors().mass() / run.samples.front().monitors().mass(), 1,
              1e-5);
}

// The outlet cuts through the wake, so vortices draw fluid back in.
TEST_P(OpenFaceTest, AnOutletSurvivesBackflow) {
  for (const char* viscosity : {"1e-2", "1e-3", "1e-4", "1e-6"}) {
    const Outcome run = Run(R"(
domain: {min: [-3, -3], max: [1.5, 3], cell_size: 0.05}
fluid: {density: 1}
boundaries: {x_min: {inlet: {velocity: [1, 0]}}, x_max: outlet, y_min: slip, y_max: slip}
bodies: [{name: post, cylinder: {center: [0, 0.03], radius: 0.5}}]
probes: [{name: exit, point: [1.5, 0]}]
time: {end: 50})",
                            {std::string("fluid.kinematic_viscosity=") + viscosity});
    EXPECT_LT(run.Probe("exit").velocity_x().min(), 0) << viscosity;
    EXPECT_NEAR(run.Face("x_max").flow_rate().mean(), 6, 0.03) << viscosity;
  }
}

TEST_P(OpenFaceTest, TheEdgeBetweenTwoOpenFacesIsStableAtAnyViscosity) {
  for (const char* viscosity : {"3e-2", "1e-5"}) {
    for (const char* faces : {"{}", "{x_min: outlet, x_max: outlet, z_max: outlet}"}) {
      const Outcome run = Run(R"(
domain: {min: [0, 0, 0], max: [0.4, 3, 0.4], cell_size: 0.05}
fluid: {density: 1}
wind: {speed: 30, from_degrees: 180}
probes: [{name: edge, point: [0.375, 2, 0.375]}]
time: {end: 0.5})",
                              {std::string("fluid.kinematic_viscosity=") + viscosity,
                               std::string("boundaries=") + faces});
      EXPECT_GT(run.Probe("edge").velocity_y().min(), -1) << viscosity << faces;
      EXPECT_LT(run.Probe("edge").velocity_y().max(), 35) << viscosity << faces;
    }
  }
}

TEST_P(OpenFaceTest, RipplesDoNotGrowAlongTheEdgeOfAFarField) {
  const Outcome run = Run(R"yaml(
domain: {min: [-0.4, -12, 0], max: [0.4, 6, 0.5], cell_size: 0.06}
fluid: {density: 1.2, kinematic_viscosity: 1.5e-5}
wind: {speed: 30, from_degrees: 0}
initial: {velocity: [0, "0.1 * sin(1977 * x * y + 333 * y * z) - 30", 0]}
boundaries: {z_min: slip}
probes: [{name: edge, point: [-0.38, -5.5, 0.48]}]
time: {end: 0.6})yaml");
  EXPECT_NEAR(run.Probe("edge").velocity_y().min(), -30, 2);
  EXPECT_NEAR(run.Probe("edge").velocity_y().max(), -30, 2);
}

CUMULO_ON_CPU_AND_GPU(OpenFaceTest);

}  // namespace
}  // namespace cumulo
