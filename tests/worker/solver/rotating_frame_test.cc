#include <absl/strings/str_format.h>

#include <numbers>

#include "tests/worker/solver/harness.h"

namespace cumulo {
namespace {

class RotatingFrameTest : public DeviceTest {};

// One radian a second.
constexpr char kTurningTank[] = R"yaml(
domain: {min: [-1.1, -1.1], max: [1.1, 1.1], cell_size: 0.05}
fluid: {density: 2, kinematic_viscosity: 0.002}
rotating_frame: {rpm: 30 / pi}
bodies: [{name: tank, cylinder: {center: [0, 0], radius: 1}, fluid: inside}]
initial: {velocity: [-y, x], pressure: x^2 + y^2 - 0.5}
time: {end: 6}
)yaml";

TEST_P(RotatingFrameTest, SolidBodyRotationStaysSteady) {
  const Field last = Fields(kTurningTank).last;
  EXPECT_LT(RelativeError(last, [](const Vec3& at) { return Vec3{-at.y, at.x}; }), 0.002);
  ForEachFluidCell(last, [](const Int3&, const Vec3& at, const Vec3&, double pressure) {
    EXPECT_NEAR(pressure, Dot(at, at) - 0.5, 0.02);
  });
  // The walls feel the velocity relative to them.
  EXPECT_LT(Run(kTurningTank).Body("tank").y_plus().max(), 0.3);
}

TEST_P(RotatingFrameTest, ARotorInATankAtRestReportsCouettesTorque) {
  const Outcome run =
      Run(kTurningTank,
          {"initial=null", "fluid.kinematic_viscosity=0.05", "time={end: 8, average_from: 7}",
           "bodies[0].surface.wall.velocity=[0, 0]", "reference.moment_center=[3, 1]",
           "bodies[1]={name: rotor, cylinder: {center: [0, 0], radius: 0.5}}",
           "probes=[{name: gap, point: [0, 0.75]}]"});
  const double torque = -4 * std::numbers::pi * 0.1 * 0.25 / 0.75;
  EXPECT_NEAR(run.Body("rotor").torque().mean() / torque, 1, 0.01);
  EXPECT_NEAR(run.Body("rotor").power().mean() / torque, 1, 0.01);
  EXPECT_EQ(run.Body("total").power().mean(), run.Body("rotor").power().mean());
  EXPECT_FALSE(run.Body("tank").has_power());
  EXPECT_NEAR(run.Probe("gap").velocity_x().mean(), -(1 / 0.75 - 0.75) / 3, 0.003);
}

constexpr char kTurningBox[] = R"yaml(
domain: {min: [-1, -1], max: [1, 1], cell_size: 0.04}
fluid: {density: 1.2, kinematic_viscosity: 1e-4}
rotating_frame: {rpm: 30 / pi, center: [0.1, 0]}
wind: {speed: 1}
time: {end: 16}
)yaml";

// Along the frame's axes, it turns backwards.
TEST_P(RotatingFrameTest, AWindAcrossTheAxisStaysUniform) {
  const auto wind = [](const Vec3&) { return Vec3{std::cos(16), -std::sin(16)}; };
  EXPECT_LT(RelativeError(Fields(kTurningBox, {"initial.velocity=[1, 0]"}).last, wind), 0.01);
  EXPECT_LT(RelativeError(Fields(kTurningBox).last, wind), 0.02);
}

TEST_P(RotatingFrameTest, AWindAlongAnyAxisStaysUniform) {
  for (const Vec3& axis : {Vec3{1, 0, 0}, Vec3{2, 1, 2} / 3}) {
    const std::string list = absl::StrFormat("[%.17g, %.17g, %.17g]", axis.x, axis.y, axis.z);
    const std::string stream = "{far_field: {velocity: " + list + "}}";
    Settings settings = {"domain={min: [-1, -1, -1], max: [1, 1, 1], cell_size: 1 / 12}",
                         "rotating_frame={rpm: 30 / pi, axis: " + list + "}", "wind=null",
                         "initial.velocity=" + list, "time.end=4"};
    for (const char* face : kFaceNames) {
      settings.push_back(absl::StrFormat("boundaries.%s=%s", face, stream));
    }
    EXPECT_LT(RelativeError(Fields(kTurningBox, settings).last, [&](const Vec3&) { return axis; }),
              0.02)
        << list;
  }
}

// A spinning cylinder in a stream needs no frame, so both ways must agree.
TEST_P(RotatingFrameTest, ABodyThatTurnsWithTheFrameEqualsOneWhoseWallTurns) {
  const Settings common = {"domain={min: [-1, -1], max: [1, 1], cell_size: 0.025}",
                           "fluid.kinematic_viscosity=0.02",
                           "time={end: 2 * pi, average_from: 6}",
                           "initial.velocity=[1, 0]",
                           "rotating_frame.center=[0, 0]",
                           "bodies=[{name: rotor, cylinder: {center: [0, 0], radius: 0.2}}]"};
  Settings fixed = common;
  fixed.insert(fixed.end(), {"rotating_frame=null", "bodies[0].surface.wall.rotation.rpm=30 / pi"});
  const v1::BodySummary turning = Run(kTurningBox, common).Body("rotor");
  const v1::BodySummary still = Run(kTurningBox, fixed).Body("rotor");
  EXPECT_NEAR(turning.force_x().last() / still.force_x().last(), 1, 0.1);
  EXPECT_NEAR(turning.force_y().last() / still.force_y().last(), 1, 0.2);
  EXPECT_NEAR(turning.torque().last() / still.moment_z().last(), 1, 0.05);
}

// A pressure gradient along y holds a geostrophic wind of 1 m/s along x.
TEST_P(RotatingFrameTest, AnEkmanLayerSpirals) {
  const Flows flows = Fields(R"yaml(
domain: {min: [0, 0, 0], max: [0.016, 0.016, 0.8], cell_size: 0.016, periodic: [x, y]}
fluid: {density: 1, kinematic_viscosity: 0.01}
rotating_frame: {rpm: 30 / pi, velocities: relative}
boundaries: {z_min: wall, z_max: {wall: {velocity: [1, 0, 0]}}}
acceleration: [0, 2, 0]
initial: {velocity: [1, 0, 0]}
time: {end: 16}
)yaml");
  const auto spiral = [](const Vec3& at) {
    const double depths = at.z / std::sqrt(0.01 / 1);
    return Vec3{1 - std::exp(-depths) * std::cos(depths), std::exp(-depths) * std::sin(depths)};
  };
  EXPECT_LT(RelativeError(flows.last, spiral), 0.005);
}

TEST_P(RotatingFrameTest, AFloorAtRestDragsAndAPorousZoneTurns) {
  const Settings stirred = {
      "domain={min: [-1.1, -1.1, 0], max: [1.1, 1.1, 0.5], cell_size: 0.1}",
      "initial=null",
      "fluid.kinematic_viscosity=0.05",
      "boundaries={z_min: wall, z_max: slip}",
      "bodies[0].cylinder.center=[0, 0, 0]",
      "bodies[0].surface.wall.velocity=[0, 0, 0]",
      "probes=[{name: floor, point: [0.5, 0, 0]}, {name: top, point: [0.5, 0, 0.45]}]",
      "zones=[{name: brush, porous: {darcy: 1e5}}]",
      "zones[0].box={min: [-0.7, -0.7, 0.3], max: [0.7, 0.7, 1]}"};
  const Outcome run = Run(kTurningTank, stirred);
  EXPECT_NEAR(run.Probe("floor").velocity_y().last(), 0, 0.02);
  EXPECT_NEAR(run.Probe("top").velocity_y().last(), 0.5, 0.01);
  EXPECT_LT(run.summary.zones().at("brush").power().last(), 0);
}

TEST_P(RotatingFrameTest, FlowThroughAPipeAtRestGetsNoSwirl) {
  const Outcome run = Run(R"yaml(
domain: {min: [0, -0.55, -0.55], max: [1, 0.55, 0.55], cell_size: 0.05}
fluid: {density: 1, kinematic_viscosity: 0.01}
boundaries: {x_min: {inlet: {flow_rate: 0.785}}, x_max: outlet}
rotating_frame: {axis: x, rpm: 30}
bodies:
  - name: pipe
    cylinder: {center: [0, 0, 0], radius: 0.5, axis: x}
    fluid: inside
    surface: {wall: {velocity: [0, 0, 0]}}
probes: [{name: inside, point: [0.5, 0.3, 0]}]
time: {end: 2.5}
)yaml");
  EXPECT_NEAR(run.Face("x_max").flow_rate().last(), 0.785, 1e-3);
  // The frame moves at 0.94 m/s there.
  EXPECT_NEAR(run.Probe("inside").velocity_z().last(), 0, 0.015);
}

TEST_P(RotatingFrameTest, AModulationActsOnAWallsMotionInTheRoom) {
  const Field last =
      Fields(kTurningTank,
             {"initial=null", "fluid.kinematic_viscosity=0.1", "time.end=5",
              "bodies[0].surface.wall={rotation: {rpm: -60 / pi}, modulation: 'min(t, 0.25)'}"})
          .last;
  EXPECT_LT(RelativeError(last, [](const Vec3& at) { return 0.5 * Vec3{at.y, -at.x}; }), 0.01);
}

TEST_P(RotatingFrameTest, OnlyABodyOfRevolutionCanStayAtRest) {
  EXPECT_THAT(
      Simulate(device(),
               ParseCase(kTurningTank, {"bodies[1]={name: baffle, box: {min: [0.5, 0], "
                                        "max: [0.8, 0.2]}, surface: {wall: {velocity: [0, 0]}}}"})),
      FailsWith("bodies[1].surface: a body that does not turn"));
}

CUMULO_ON_CPU_AND_GPU(RotatingFrameTest);

}  // namespace
}  // namespace cumulo
