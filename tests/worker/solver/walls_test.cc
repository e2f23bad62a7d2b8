#include <absl/strings/str_format.h>

#include <numbers>

#include "tests/worker/solver/harness.h"

namespace cumulo {
namespace {

using std::numbers::pi;
using WallTest = DeviceTest;

// Its centre speed is 1.
constexpr char kChannel[] = R"(
domain: {min: [0, 0], max: [0.2, 1], cell_size: 0.05, periodic: [x]}
fluid: {density: 2, kinematic_viscosity: 0.05}
boundaries: {y_min: wall, y_max: wall}
acceleration: [0.4, 0]
time: {end: 40, average_from: 35}
)";

Vec3 Poiseuille(const Vec3& p, double height) { return {4 * p.y * (height - p.y), 0, 0}; }

TEST_P(WallTest, AForcedChannelsWallsCarryItsBodyForce) {
  const Outcome run = Run(kChannel);
  const double body_force = 2 * 0.4 * 0.2;
  EXPECT_NEAR(
      (run.Face("y_min").force_x().mean() + run.Face("y_max").force_x().mean()) / body_force, 1,
      1e-4);
  EXPECT_NEAR(2 * run.Face("y_min").force_x().last() / body_force, 1, 1e-4);
}

TEST_P(WallTest, SoDoBodiesThatCrossPeriodicFaces) {
  const Outcome run = Run(R"(
domain: {min: [0, 0, 0], max: [0.2, 0.15, 1.3], cell_size: 0.05, periodic: [x, y, z]}
fluid: {density: 2, kinematic_viscosity: 0.05}
bodies: [{name: plate, box: {min: [0, -1, 1.16], max: [0.2, 1, 1.47]}}]
acceleration: [0.24, 0.32, 0]
time: {end: 40, average_from: 35})");
  const v1::BodySummary& plate = run.Body("plate");
  EXPECT_NEAR(plate.volume(), 0.2 * 0.15 * 0.3, 1e-12);
  const double mass = 2 * (0.2 * 0.15 * 1.3 - plate.volume());
  EXPECT_NEAR(plate.force_x().mean() / (0.24 * mass), 1, 1e-4);
  EXPECT_NEAR(plate.force_y().mean() / (0.32 * mass), 1, 1e-4);
}

TEST_P(WallTest, WallsSitWhereTheyAreAskedFor) {
  for (const double height : {0.98, 1.0, 1.012, 1.024}) {
    const Flows flows = Fields(kChannel, {absl::StrFormat("domain.max=[0.2, %g]", height)});
    EXPECT_LT(RelativeError(flows.last, [&](const Vec3& p) { return Poiseuille(p, height); }), 6e-3)
        << height;
  }
}

TEST_P(WallTest, HalfAChannelUnderASlipFaceMatchesAWholeOne) {
  const Flows flows = Fields(kChannel, {"domain.max=[0.2, 0.52]", "boundaries.y_max=slip"});
  EXPECT_LT(RelativeError(flows.last, [](const Vec3& p) { return Poiseuille(p, 1.04); }), 1e-2);
}

TEST_P(WallTest, SlipFacesAreExactMirrors) {
  constexpr char kVortex[] = R"yaml(
domain: {min: [0, 0, 0], max: [1, 1, 1], cell_size: 0.0625}
fluid: {density: 1, kinematic_viscosity: 0.002}
initial: {velocity: ["sin(pi*x)*cos(pi*y)*cos(pi*z)", "-cos(pi*x)*sin(pi*y)*cos(pi*z)", 0]}
time: {end: 1})yaml";
  // The start's stress comes from one-sided differences at a face, so both runs go without.
  const auto energy = [&](const Settings& settings) {
    const Field field = Solve(device(), ParseCase(kVortex, settings), true).last;
    double sum = 0;
    for (const double u : field.velocity) sum += u * u;
    return sum / static_cast<double>(field.cells());
  };
  EXPECT_NEAR(energy({"boundaries={x_min: slip, x_max: slip, y_min: slip, y_max: slip, z_min: "
                      "slip, z_max: slip}"}) /
                  energy({"domain.min=[-1, -1, -1]", "domain.periodic=[x, y, z]"}),
              1, 1e-5);
}

TEST_P(WallTest, CouetteFlowIsLinearAndItsStressRight) {
  const Settings couette = {
      "acceleration=[0, 0]", "boundaries.y_max.wall.velocity=[1, 0]", "domain.max=[0.2, 1.02]",
      "probes=[{name: lid, point: [0.1, 1.02]}, {name: inside, point: [0, 0.34]}]"};
  const Outcome run = Run(kChannel, couette);
  EXPECT_NEAR(run.Probe("lid").velocity_x().last(), 1, 1e-3);
  EXPECT_NEAR(run.Probe("inside").velocity_x().last(), 1. / 3, 1e-3);
  EXPECT_NEAR(run.Face("y_min").force_x().mean() / (2 * 0.05 / 1.02 * 0.2), 1, 1e-3);
  EXPECT_NEAR(run.Face("y_max").force_x().mean() / run.Face("y_min").force_x().mean(), -1, 1e-3);
}

TEST_P(WallTest, FluidUnderGravityRestsAndBuoysABody) {
  const Outcome run = Run(R"(
domain: {min: [0, 0], max: [1, 1], cell_size: 0.025}
fluid: {density: 1000, kinematic_viscosity: 0.05}
boundaries: {x_min: wall, x_max: slip, y_min: wall, y_max: wall}
bodies: [{name: disc, cylinder: {center: [0.43, 0.52], radius: 0.21}}]
acceleration: [0, -9.81]
probes: [{name: floor, point: [0.9, 0]}, {name: roof, point: [0.9, 1]}]
time: {end: 12, average_from: 11})");
  EXPECT_LT(run.samples.back().monitors().max_speed(), 1e-4);
  EXPECT_NEAR(run.Body("disc").force_y().mean() / (9810 * run.Body("disc").volume()), 1, 1e-3);
  EXPECT_NEAR(run.Probe("floor").pressure().mean() - run.Probe("roof").pressure().mean(), 9810, 10);
}

// A cylinder that spins off the middle of a closed box.
constexpr char kSpinner[] = R"yaml(
domain: {min: [0, 0], max: [1, 1], cell_size: 0.025}
fluid: {density: 1, kinematic_viscosity: 0.01}
boundaries: {x_min: wall, x_max: wall, y_min: wall, y_max: wall}
bodies:
  - name: rotor
    cylinder: {center: [0.37, 0.44], radius: 0.21}
    surface: {wall: {velocity: ["-5 * (y - 0.44)", "5 * (x - 0.37)"]}}
time: {end: 30})yaml";

TEST_P(WallTest, CurvedMovingWallsKeepTheMass) {
  const Outcome run = Run(kSpinner);
  ASSERT_GT(run.summary.steps(), 20000);
  EXPECT_NEAR(run.samples.back().monitors().mass() / run.samples.front().monitors().mass(), 1,
              1e-6);
}

// Between a rotor and a much wider box, the flow is that of Taylor and Couette.
// Botella and Peyret 1998.
TEST_P(WallTest, ACavityAtRe100HasThePublishedBackflow) {
  const Outcome run = Run(R"(
domain: {min: [0, 0], max: [1, 1], cell_size: 1/64}
fluid: {density: 1, kinematic_viscosity: 0.01}
boundaries: {x_min: wall, x_max: wall, y_min: wall, y_max: {wall: {velocity: [1, 0]}}}
probes: [{name: least, point: [0.5, 0.4581]}]
time: {end: 20})");
  EXPECT_NEAR(run.Probe("least").velocity_x().last() / -0.2140, 1, 0.01);
}

TEST_P(WallTest, TaylorCouetteFlowHasItsProfile) {
  const Flows flows = Fields(R"(
domain: {min: [-1.1, -1.1], max: [1.1, 1.1], cell_size: 0.025}
fluid: {density: 1, kinematic_viscosity: 0.05}
bodies:
  - {name: cup, cylinder: {center: [0.003, 0.01], radius: 1}, fluid: inside}
  - name: bob
    cylinder: {center: [0.003, 0.01], radius: 0.5}
    surface: {wall: {rotation: {rpm: 30 / pi}}}
time: {end: 5})");
  EXPECT_LT(RelativeError(flows.last,
                          [](const Vec3& point) {
                            const Vec3 arm = point - Vec3{0.003, 0.01, 0};
                            return (1 / Dot(arm, arm) - 1) / 3 * Cross(Vec3::Unit(2), arm);
                          }),
            0.005);
}

TEST_P(WallTest, ASpinningCylinderFeelsItsTorque) {
  const Outcome run =
      Run(kSpinner,
          {"domain.min=[-0.63, -0.56]", "domain.max=[1.37, 1.44]", "fluid.kinematic_viscosity=0.1",
           "time={end: 8, average_from: 7}", "reference.moment_center=[0.37, 0.44]"});
  // The box acts like a cylinder a little larger than the one that fits in it.
  const double torque = -4 * pi * 0.1 * 5 * 0.21 * 0.21 / (1 - std::pow(0.21 / 1.06, 2));
  EXPECT_NEAR(run.Body("rotor").moment_z().mean() / torque, 1, 0.015);
}

TEST_P(WallTest, ABodyWrapsRoundPeriodicFaces) {
  constexpr char kArray[] = R"(
domain: {min: [0, 0, 0], max: [1, 1, 1], cell_size: 0.0625, periodic: [x, y, z]}
fluid: {density: 1, kinematic_viscosity: 1}
bodies: [{name: ball, sphere: {center: [0.5, 0.5, 0.5], radius: 0.31}}]
acceleration: [0.01, 0, 0]
time: {end: 0.4})";
  const Outcome middle = Run(kArray);
  const Outcome corner = Run(kArray, {"bodies[0].sphere.center=[0.0625, 1, 0.875]"});
  EXPECT_EQ(corner.Body("ball").volume(), middle.Body("ball").volume());
  const double speed = middle.summary.mean_velocity().x().last();
  EXPECT_NEAR(corner.summary.mean_velocity().x().last() / speed, 1, 1e-5);
  // Zick and Homsy (1982) have 4.292 at this solid fraction, 0.125.
  EXPECT_NEAR(0.01 / (6 * pi * 0.31 * speed) / 4.292, 1, 0.03);
}

CUMULO_ON_CPU_AND_GPU(WallTest);

}  // namespace
}  // namespace cumulo
