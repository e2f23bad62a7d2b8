#include <complex>
#include <numbers>

#include "tests/worker/solver/harness.h"

namespace cumulo {
namespace {

using std::numbers::pi;
using InletTest = DeviceTest;

constexpr char kInletDuct[] = R"(
domain: {min: [0, 0], max: [2, 1], cell_size: 0.05}
fluid: {density: 2, kinematic_viscosity: 0.05}
boundaries: {x_min: {inlet: {flow_rate: 0.5}}, x_max: outlet, y_min: wall, y_max: wall}
time: {end: 20}
)";

TEST_P(InletTest, AFlowRateGoesThroughWhatBodiesLeaveOfAFace) {
  const Outcome run =
      Run(kInletDuct, {"bodies=[{name: step, box: {min: [-1, -1], max: [0.5, 0.33]}}]"});
  EXPECT_NEAR(run.Face("x_min").flow_rate().mean(), -0.5, 1e-6);
  EXPECT_NEAR(run.Face("x_max").flow_rate().mean(), 0.5, 1e-4);
}

TEST_P(InletTest, APressureInletDrivesAChannel) {
  const Outcome run = Run(
      kInletDuct, {"boundaries.x_min={inlet: {pressure: 101326.6}}",
                   "boundaries.x_max.outlet.pressure=101325", "time={end: 30, average_from: 29}"});
  EXPECT_NEAR(run.Face("x_max").flow_rate().mean(), 2. / 3, 0.004);
}

TEST_P(InletTest, AModulationIsFollowedFromTheStart) {
  for (const char* modulation : {"0.5 + min(t, 2 - t)",
                                 "{table: {columns: [{name: t, values: [0, 1]}, {name: f, values: "
                                 "[0.5, 1.5]}]}, period: 2}"}) {
    const std::string quoted =
        modulation[0] == '{' ? modulation : "'" + std::string(modulation) + "'";
    const Outcome run =
        Run(kInletDuct, {"boundaries.x_min.inlet.modulation=" + quoted, "time.end=2"});
    for (const v1::Sample& sample : std::span(run.samples).subspan(1)) {
      const double t = sample.time() - run.summary.time_step();
      EXPECT_NEAR(sample.boundaries(0).flow_rate(), -0.5 * (0.5 + std::min(t, 2 - t)), 1e-3);
    }
  }
}

TEST_P(InletTest, ATableGivesTheProfile) {
  const Outcome run =
      Run(kInletDuct, {"boundaries.x_min={inlet: {table: {columns: [{name: 'Y (m)', "
                       "values: [1, 0.25, 0]}, {name: u, values: [0, 2, 0]}]}}}",
                       "probes=[{name: peak, point: [0, 0.625]}]"});
  EXPECT_NEAR(run.Face("x_min").flow_rate().mean(), -1, 1e-4);
  EXPECT_NEAR(run.Probe("peak").velocity_x().mean(), 1, 0.02);
}

TEST_P(InletTest, AWindkesselFollowsItsCircuit) {
  const Outcome run = Run(
      kInletDuct, {"boundaries={x_min: {inlet: {flow_rate: 0.5, modulation: 1 + 0.5 * sin(pi * t / "
                   "2)}}, y_min: slip, y_max: slip, "
                   "x_max: {outlet: {pressure: 100, windkessel: {proximal_resistance: 2000, "
                   "distal_resistance: 20000, compliance: 5e-5}}}}",
                   "time={end: 16, average_from: 12}"});
  const v1::Statistic& pressure = run.Face("x_max").pressure();
  EXPECT_NEAR(pressure.mean(), 100 + 0.5 * 22000, 30);
  const double impedance = std::abs(2000. + 20000. / std::complex(1., pi / 2));
  EXPECT_NEAR((pressure.max() - pressure.min()) / (0.5 * impedance), 1, 0.01);
}

TEST_P(InletTest, WindkesselsShareTheFlowByTheirResistances) {
  const Outcome run =
      Run(kInletDuct, {"boundaries.x_max={outlet: {windkessel: {proximal_resistance: "
                       "1000, distal_resistance: 9000, compliance: 1e-4}}}",
                       "boundaries.y_max={outlet: {windkessel: {proximal_resistance: "
                       "500, distal_resistance: 29500, compliance: 3e-5}}}"});
  EXPECT_NEAR(run.Face("x_max").flow_rate().last(), 0.375, 1e-3);
  EXPECT_NEAR(run.Face("y_max").flow_rate().last(), 0.125, 1e-3);
  EXPECT_NEAR(run.Face("y_max").pressure().last(), 3750, 10);
}

TEST_P(InletTest, SyntheticTurbulenceHasItsIntensityAndNoNetFlow) {
  const Outcome run = Run(R"(
domain: {min: [0, 0, 0], max: [0.6, 1, 1], cell_size: 0.04, periodic: [y, z]}
fluid: {density: 1, kinematic_viscosity: 1e-4}
boundaries: {x_min: {inlet: {velocity: [1, 0, 0], turbulence: {intensity: 0.1, length_scale: 0.3}}}, x_max: outlet}
probes: [{name: a, point: [0.1, 0.22, 0.3]}, {name: b, point: [0.1, 0.7, 0.54]}, {name: c, point: [0.1, 0.46, 0.9]}]
time: {end: 25, average_from: 3})");
  double squares = 0;
  for (const auto& [name, probe] : run.summary.probes()) {
    for (const v1::Statistic* component :
         {&probe.velocity_x(), &probe.velocity_y(), &probe.velocity_z()}) {
      squares += component->rms() * component->rms() / 9;
    }
  }
  EXPECT_NEAR(std::sqrt(squares), 0.1, 0.02);
  EXPECT_NEAR(run.Face("x_min").flow_rate().mean(), -1, 1e-4);
  EXPECT_LT(run.Face("x_min").flow_rate().rms(), 1e-3);
}

TEST_P(InletTest, AWindAtAnyAngleStaysUniformAndTurnsTheForceAxes) {
  constexpr char kEmpty[] = R"(
domain: {min: [0, 0, 0], max: [1, 0.8, 0.6], cell_size: 0.05}
fluid: {density: 1, kinematic_viscosity: 1e-4}
wind: {speed: 2, angle_of_attack: 10, yaw: -20}
time: {end: 6})";
  const Vec3 way = {std::cos(pi / 18) * std::cos(pi / 9), -std::sin(pi / 9),
                    std::sin(pi / 18) * std::cos(pi / 9)};
  EXPECT_LT(RelativeError(Fields(kEmpty).last, [&](const Vec3&) { return 2 * way; }), 2e-3);
  const v1::Reference reference = Run(kEmpty, {"time.end=0.1"}).summary.reference();
  EXPECT_LT(Norm(Vec3::From(reference.drag_direction()) - way), 1e-12);
  EXPECT_NEAR(reference.lift_direction(2), std::cos(pi / 18), 1e-12);
  EXPECT_EQ(reference.velocity(), 2);
}

TEST_P(InletTest, AWindFillsTheDomainFromTheStartWhateverTheCellSize) {
  constexpr char kNarrow[] = R"(
domain: {min: [0, 0, 0], max: [3.02, 0.52, 0.38], cell_size: 0.05}
fluid: {density: 1, kinematic_viscosity: 1e-4}
wind: {speed: 2}
time: {end: 2})";
  for (const char* setting :
       {"boundaries={}", "boundaries={y_min: slip, y_max: slip}", "wind.yaw=45",
        "boundaries.z_min={wall: {velocity: [2, 0, 0], model: resolved}}"}) {
    const Flows flows = Fields(kNarrow, {setting});
    const Vec3 wind = Vec3::From(flows.first.velocity);
    EXPECT_NEAR(Norm(wind), 2, 1e-6) << setting;
    EXPECT_LT(RelativeError(flows.last, [&](const Vec3&) { return wind; }), 1e-4) << setting;
  }
  EXPECT_EQ(Fields(kNarrow, {"initial.velocity=[0, 0, 0]"}).first.velocity[0], 0);
}

TEST_P(InletTest, AnAtmosphericWindBlowsFromTheCompassOverTheGround) {
  const Outcome run = Run(R"(
domain: {min: [0, 0, 5], max: [20, 30, 45], cell_size: 2}
fluid: {density: 1.2, kinematic_viscosity: 1.5e-5}
wind: {from_degrees: 0, profile: {speed: 8, roughness_length: 0.1}}
probes: [{name: mast, point: [10, 25, 15]}, {name: high, point: [10, 25, 35]}]
time: {end: 30})");
  EXPECT_NEAR(run.Probe("mast").velocity_y().mean(), -8, 0.2);
  EXPECT_NEAR(run.Probe("high").velocity_y().mean(), -8 * std::log(301) / std::log(101), 0.2);
  EXPECT_LT(run.Face("z_min").force_y().mean(), 0);
}

CUMULO_ON_CPU_AND_GPU(InletTest);

}  // namespace
}  // namespace cumulo
