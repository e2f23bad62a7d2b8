#include <absl/strings/str_cat.h>

#include "tests/worker/solver/harness.h"

namespace cumulo {
namespace {

class ZoneTest : public DeviceTest {};

const v1::ZoneSummary& OnlyZone(const Outcome& run) { return run.summary.zones().begin()->second; }

constexpr char kFilledBox[] = R"yaml(
domain: {min: [0, 0], max: [1, 1], cell_size: 1 / 16, periodic: [x, y]}
fluid: {density: 2, kinematic_viscosity: 0.01}
acceleration: [3, 0]
zones: [{name: foam, box: {min: [0, 0], max: [1, 1]}, porous: {darcy: 200, forchheimer: 2}}]
time: {end: 8, average_from: 7}
)yaml";

// 3 = 0.01 * 200 u + 2 u^2 / 2.
TEST_P(ZoneTest, AUniformFlowFollowsDarcyAndForchheimer) {
  for (const Settings& settings : {Settings{},
                                   {"zones[0].porous={permeability: 0.005, forchheimer: 2}"},
                                   {"acceleration=[3 + 0 * x, 0]"},
                                   {"acceleration=null", "flow_control.bulk_velocity=1"}}) {
    const Outcome run = Run(kFilledBox, settings);
    const v1::ZoneSummary& foam = OnlyZone(run);
    EXPECT_NEAR(run.summary.mean_velocity().x().mean(), 1, 1e-4);
    EXPECT_NEAR(foam.velocity_x().mean(), 1, 1e-4);
    EXPECT_NEAR(foam.flow_rate().mean(), 1, 1e-4);
    EXPECT_NEAR(foam.force_x().mean(), 6, 1e-3);
    EXPECT_NEAR(foam.power().mean(), 6, 1e-3);
    EXPECT_NEAR(foam.volume(), 1, 1e-9);
  }
}

TEST_P(ZoneTest, AnAnisotropicMediumTurnsTheFlowHoweverStiffItIs) {
  const Vec3 first = {0.6, 0.8}, second = {-0.8, 0.6};
  for (const double stiff : {1., 1e4}) {
    const Outcome run =
        Run(kFilledBox, {absl::StrCat("zones[0].porous={darcy: [200, 500], forchheimer: [2, ",
                                      9 * stiff, "], first_direction: [3, 4]}"),
                         "solver.turbulence=none"});
    const Vec3 u = {OnlyZone(run).velocity_x().mean(), OnlyZone(run).velocity_y().mean()};
    EXPECT_NEAR((2 + Norm(u)) * Dot(u, first), 3 * first.x, 1e-3) << stiff;
    EXPECT_NEAR((5 + 4.5 * stiff * Norm(u)) * Dot(u, second), 3 * second.x, 2e-3) << stiff;
  }
}

TEST_P(ZoneTest, APorousChannelHasBrinkmansProfile) {
  const Flows flows = Fields(
      kFilledBox, {"domain={min: [0, 0], max: [0.1, 1], cell_size: 1 / 80, periodic: [x]}",
                   "boundaries={y_min: wall, y_max: wall}", "fluid.kinematic_viscosity=0.03",
                   "zones[0].porous={permeability: 0.01}", "time.end=3", "time.average_from=2"});
  const auto exact = [](const Vec3& at) {
    return Vec3{1 - std::cosh((at.y - 0.5) / 0.1) / std::cosh(5.)};
  };
  EXPECT_LT(RelativeError(flows.last, exact), 0.003);
}

constexpr char kZonedDuct[] = R"yaml(
domain: {min: [0, 0], max: [2, 0.25], cell_size: 1 / 32}
fluid: {density: 1.2, kinematic_viscosity: 1.5e-5}
boundaries: {x_min: {inlet: {velocity: [2, 0]}}, x_max: outlet, y_min: slip, y_max: slip}
zones: [{name: screen, box: {min: [0.9, -1], max: [0.91, 1]}, porous: {forchheimer: 2000}}]
time: {end: 4, average_from: 3}
)yaml";

TEST_P(ZoneTest, AScreenThinnerThanACellTakesItsWholePressureDrop) {
  const Outcome run = Run(kZonedDuct);
  const double drop = 2000 * 0.01 * 1.2 * 2 * 2 / 2;
  EXPECT_NEAR(run.Face("x_min").pressure().mean() / drop, 1, 0.01);
  EXPECT_NEAR(OnlyZone(run).force_x().mean() / (0.25 * drop), 1, 0.01);
  EXPECT_NEAR(OnlyZone(run).flow_rate().mean(), 0.5, 0.002);
  EXPECT_NEAR(OnlyZone(run).power().mean() / (0.5 * drop), 1, 0.01);
  // The time step allows for the pressure.
  EXPECT_LT(run.summary.time_step(), 0.06 / 32 / std::sqrt(drop / 1.2));
}

TEST_P(ZoneTest, APressureDrivesDarcyFlowThroughAPlugInFewSteps) {
  const Outcome run = Run(kZonedDuct, {"boundaries.x_min={inlet: {pressure: 1.2}}",
                                       "zones[0].box={min: [0.5, 0], max: [1, 0.25]}",
                                       "zones[0].porous={permeability: 1e-7}"});
  const double flow = 0.25 * 1e-7 / (1.2 * 1.5e-5) * 1.2 / 0.5;
  EXPECT_NEAR(OnlyZone(run).flow_rate().mean() / flow, 1, 0.01);
  EXPECT_NEAR(run.Face("x_max").flow_rate().mean() / flow, 1, 0.01);
  // The pressure alone sets the time step, and not the speed that it would give in an open duct.
  EXPECT_GT(run.summary.time_step(), 0.05 / 32);
}

TEST_P(ZoneTest, ADiscAcrossADuctRaisesThePressureByItsThrust) {
  const Outcome run = Run(kZonedDuct, {"zones[0]={name: disc, actuator_disc: {center: [1, 0.1], "
                                       "axis: -x, radius: 1, thrust: 0.3}}"});
  EXPECT_NEAR(OnlyZone(run).force_x().mean(), -0.3, 1e-6);
  EXPECT_NEAR(run.Face("x_min").pressure().mean(), -0.3 / 0.25, 0.02);
  EXPECT_NEAR(OnlyZone(run).flow_rate().mean(), 0.5, 1e-3);
  EXPECT_NEAR(OnlyZone(run).power().mean(), -0.3 * 2, 1e-3);
}

constexpr char kFanLoop[] = R"yaml(
domain: {min: [0, 0], max: [2, 0.5], cell_size: 1 / 32, periodic: [x]}
fluid: {density: 2, kinematic_viscosity: 0.02}
boundaries: {y_min: wall, y_max: wall}
zones: [{name: fan, box: {min: [1.95, 0], max: [2.08, 0.5]}, fan: {velocity: ["16 * y * (0.5 - y)", 0]}}]
sections: [{name: far, point: [1, 0.1], normal: x}]
time: {end: 8, average_from: 7}
)yaml";

TEST_P(ZoneTest, AFanMeetsItsVelocityKeepsTheMassAndReportsWhatTheWallsTake) {
  int cells = 0;
  ForEachFluidCell(Fields(kFanLoop).last, [&](const Int3&, const Vec3& at, const Vec3& u, double) {
    if (at.x > 0.08 && at.x < 1.95) return;
    EXPECT_LT(Norm(u - Vec3{16 * at.y * (0.5 - at.y)}), 1e-5);
    ++cells;
  });
  EXPECT_EQ(cells, 5 * 16);

  const Outcome run = Run(kFanLoop);
  EXPECT_NEAR(run.samples.back().monitors().mass(), 2, 1e-6);
  EXPECT_NEAR(run.Face("far").flow_rate().mean(), 1. / 3, 0.005);
  const double friction = run.Face("y_min").force_x().mean() + run.Face("y_max").force_x().mean();
  EXPECT_NEAR(OnlyZone(run).force_x().mean() / friction, -1, 0.002);
  EXPECT_LT(OnlyZone(run).power().mean(), 0);
}

TEST_P(ZoneTest, AJetFanInAirStaysSoundAndAddsItsThrustAsMomentum) {
  const Outcome run =
      Run(kFanLoop, {"domain={min: [0, 0], max: [2, 1], cell_size: 1 / 32, periodic: [x, y]}",
                     "boundaries=null", "fluid.kinematic_viscosity=1e-6",
                     "zones[0].box={min: [0.5, 0.4], max: [0.8, 0.62]}",
                     "zones[0].fan.velocity=[1, 0]", "time={end: 20, average_from: 0}"});
  const double momentum = 4 * run.summary.mean_velocity().x().last();
  EXPECT_NEAR(-20 * OnlyZone(run).force_x().mean() / momentum, 1, 0.05);
  EXPECT_LT(run.samples.back().monitors().max_speed(), 2);
}

constexpr char kStreet[] = R"yaml(
domain: {min: [0, 0], max: [64, 32], cell_size: 1, periodic: [x, y]}
fluid: {density: 1.2, kinematic_viscosity: 0.01}
initial: {velocity: [0, "10 + sin(2 * pi * x / 64)"]}
zones:
  - name: lane
    traffic: {points: [[4, 8], [34, 8], [52, 32]], vehicles: 2, speed_limit: 10, width: 2, dawdling: 0}
time: {end: 4}
)yaml";

TEST_P(ZoneTest, AnEmptyStreetChangesNothing) {
  EXPECT_TRUE(Fields(kStreet, {"zones[0].traffic.vehicles=0"}).last.velocity ==
              Fields(kStreet, {"zones=null"}).last.velocity);
}

// The two set off from 0 and 30 m along the street, and drive at the limit at once.
TEST_P(ZoneTest, CellsInAVehicleHaveItsVelocity) {
  int cells = 0;
  const Field field = Fields(kStreet, {"time.end=2"}).last;
  ForEachFluidCell(field, [&](const Int3&, const Vec3& at, const Vec3& u, double) {
    const Vec3 way = {0.6, 0.8}, from_bend = at - Vec3{34, 8};
    const bool in_first = std::abs(at.y - 8) < 1 && std::abs(at.x - 26.25) < 2;
    const bool in_second =
        Norm(Cross(from_bend, way)) < 1 && std::abs(Dot(from_bend, way) - 22.25) < 2;
    if (!in_first && !in_second) return;
    EXPECT_LT(Norm(u - 10 * (in_first ? Vec3::Unit(0) : way)), 1e-4) << at.x << " " << at.y;
    ++cells;
  });
  EXPECT_GE(cells, 14);
}

// With one speed, the flow is known exactly (Schreckenberg, Schadschneider, Nagel and Ito 1995).
// With more, and no dawdling, the vehicles use all of the gaps that they have.
TEST_P(ZoneTest, TrafficFollowsTheFundamentalDiagram) {
  const auto mean_speed = [&](const std::string& traffic) {
    const Outcome run =
        Run(kStreet, {"domain={min: [0, 0], max: [32, 16], cell_size: 4, periodic: [x, y]}",
                      "initial=null", "time={end: 400, average_from: 200}",
                      "zones[0].traffic={points: [[0, 6], [15000, 6]], " + traffic + "}"});
    return OnlyZone(run).vehicle_speed().mean();
  };
  const double flow = (1 - std::sqrt(1 - 4 * 0.7 * 0.4 * 0.6)) / 2;
  EXPECT_NEAR(mean_speed("vehicles: 800, speed_limit: 7.5, dawdling: 0.3") / 7.5, flow / 0.4, 0.01);
  EXPECT_NEAR(mean_speed("vehicles: 200, speed_limit: 37.5, dawdling: 0"), 37.5, 1e-9);
  EXPECT_NEAR(mean_speed("vehicles: 800, speed_limit: 37.5, dawdling: 0"), 7.5 * 0.6 / 0.4, 1e-9);
  EXPECT_NE(mean_speed("vehicles: 200, speed_limit: 15, seed: 1"),
            mean_speed("vehicles: 200, speed_limit: 15, seed: 2"));
}

TEST_P(ZoneTest, AZoneCostsOnlyItsOwnCells) {
  const auto bytes_a_launch = [&](const std::string& domain) {
    const Outcome run = Run(kZonedDuct, {"zones[0].box={min: [0.5, 0], max: [1, 0.25]}",
                                         "time={end: 0.05}", "domain.max=" + domain});
    const v1::KernelTime& kernel = run.summary.kernels().at("push_zones");
    return static_cast<double>(kernel.bytes()) / static_cast<double>(kernel.launches());
  };
  EXPECT_LT(bytes_a_launch("[2, 0.25]"), 100 * 16 * 8);
  EXPECT_LT(bytes_a_launch("[8, 2]"), 100 * 16 * 8);
}

TEST_P(ZoneTest, RefusesAZoneWithNoFluidAndTooManyInOnePlace) {
  EXPECT_THAT(Simulate(device(), ParseCase(kFanLoop, {"zones[0].box={min: [0, 1], max: [1, 2]}"})),
              FailsWith("zones[0]: \"fan\" holds no fluid cell"));
  v1::Case crowded = ParseCase(kFilledBox);
  for (int i = 0; i < 16; ++i) {
    v1::Zone zone = crowded.zones(0);
    zone.set_name(absl::StrCat("layer", i));
    *crowded.add_zones() = zone;
  }
  EXPECT_THAT(Simulate(device(), crowded), FailsWith("zones[16]: over 16 zones meet"));
}

CUMULO_ON_CPU_AND_GPU(ZoneTest);

}  // namespace
}  // namespace cumulo
