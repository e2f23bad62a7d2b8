#include <numbers>

#include "tests/worker/solver/harness.h"

namespace cumulo {
namespace {

class AccelerationTest : public DeviceTest {};

constexpr char kKolmogorov[] = R"yaml(
domain: {min: [0, 0], max: [0.125, 1], cell_size: 1 / 32, periodic: [x, y]}
fluid: {density: 2, kinematic_viscosity: 0.05}
acceleration: ["0.05 * (2 * pi)^2 * sin(2 * pi * y)", 0]
time: {end: 5}
)yaml";

TEST_P(AccelerationTest, ASineDrivesKolmogorovFlow) {
  for (const char* precision : {"single", "mixed", "double"}) {
    const Flows flows = Fields(kKolmogorov, {std::string("solver.precision=") + precision});
    const auto exact = [](const Vec3& at) { return Vec3{std::sin(2 * std::numbers::pi * at.y)}; };
    EXPECT_LT(RelativeError(flows.last, exact), 0.005) << precision;
    EXPECT_LT(flows.plan.mach(), 0.1001);
  }
}

TEST_P(AccelerationTest, AFormulaThatIsUniformActsLikeANumber) {
  const Settings sample = {"bodies=[{name: post, cylinder: {center: [0.06, 0.5], radius: 0.05}}]",
                           "time.end=1", "solver.mach=0.01"};
  const auto mean_velocity = [&](const std::string& value) {
    Settings settings = sample;
    settings.push_back("acceleration=[" + value + ", 0]");
    return Run(kKolmogorov, settings).summary.mean_velocity().x().last();
  };
  EXPECT_NEAR(mean_velocity("0.01 + 0 * y") / mean_velocity("0.01"), 1, 0.005);
}

TEST_P(AccelerationTest, NoneOfAForceFarBelowTheLastPlaceIsLost) {
  const Flows flows = Fields(
      kKolmogorov, {"initial.velocity=[1, 0]", "time.end=20", "acceleration=[1e-5 + 0 * y, 0]"});
  ASSERT_LT(1e-5 / flows.plan.units.acceleration(), 1e-7 * flows.plan.timing.expected_speed);
  EXPECT_NEAR(flows.last.velocity[0] - flows.first.velocity[0], 2e-4, 4e-6);
}

TEST_P(AccelerationTest, TheSolvedPressureHoldsAWeightThatVaries) {
  const Flows flows = Fields(kKolmogorov, {"acceleration=[0, 'sin(2 * pi * y)']",
                                           "initial.pressure=solve", "time.end=0.1"});
  for (const Field* field : {&flows.first, &flows.last}) {
    ForEachFluidCell(*field, [](const Int3&, const Vec3& at, const Vec3& u, double pressure) {
      EXPECT_NEAR(pressure, -std::cos(2 * std::numbers::pi * at.y) / std::numbers::pi, 0.003);
      EXPECT_LT(Norm(u), 0.002);
    });
  }
}

TEST_P(AccelerationTest, AFormulaMustBeFiniteInTheFluid) {
  EXPECT_THAT(Simulate(device(), ParseCase(kKolmogorov, {"acceleration=['sqrt(0.9 - y)', 0]"})),
              FailsWith("acceleration: the formula has no finite value at (0.015625, 0.921875)"));
}

constexpr char kHeldChannel[] = R"yaml(
domain: {min: [0, 0], max: [0.25, 0.5], cell_size: 0.5 / 24, periodic: [x]}
fluid: {density: 2, kinematic_viscosity: 0.02}
boundaries: {y_min: wall, y_max: wall}
flow_control: {flow_rate: 0.4}
sections: [{name: middle, point: [0.1, 0.1], normal: x}]
time: {end: 6, average_from: 5}
)yaml";

TEST_P(AccelerationTest, AHeldChannelSettlesAtPoiseuillesGradient) {
  const Outcome run = Run(kHeldChannel);
  const v1::FlowControlSummary& control = run.summary.flow_control();
  EXPECT_NEAR(control.acceleration().mean() / (12 * 0.02 * 0.8 / (0.5 * 0.5)), 1, 0.005);
  EXPECT_LT(control.acceleration().rms(), 1e-3 * control.acceleration().mean());
  EXPECT_NEAR(control.bulk_velocity().mean(), 0.8, 1e-5);
  EXPECT_NEAR(control.flow_rate().mean(), 0.4, 1e-5);
  EXPECT_NEAR(run.Face("middle").flow_rate().mean(), 0.4, 1e-4);
  EXPECT_NEAR(run.Face("y_min").force_x().mean() / (control.acceleration().mean() * 0.125), 1,
              1e-3);
  EXPECT_THAT(run.summary.warnings(), testing::IsEmpty());
}

TEST_P(AccelerationTest, AHeldSampleHasThePermeabilityOfAPushedOne) {
  Settings settings = {"bodies=[{name: post, cylinder: {center: [0.1, 0.2], radius: 0.07}}]",
                       "flow_control={axis: -x, bulk_velocity: 0.005}", "time.end=9",
                       "time.average_from=8"};
  const v1::Summary held = Run(kHeldChannel, settings).summary;
  EXPECT_NEAR(held.mean_velocity().x().mean() / held.porosity(), -0.005, 1e-6);
  settings.insert(settings.end(), {"flow_control=null", "acceleration=[0.01, 0]"});
  EXPECT_NEAR(held.permeability() / Run(kHeldChannel, settings).summary.permeability(), 1, 0.005);
}

CUMULO_ON_CPU_AND_GPU(AccelerationTest);

}  // namespace
}  // namespace cumulo
