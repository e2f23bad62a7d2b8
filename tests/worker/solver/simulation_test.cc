#include "tests/worker/solver/harness.h"

namespace cumulo {
namespace {

// A little of everything, on a grid of several bricks along each axis.
constexpr char kBusy[] = R"yaml(
domain: {min: [0, 0, 0], max: [3.31, 1.62, 0.7], cell_size: 0.025, periodic: [z]}
fluid: {density: 1.2, kinematic_viscosity: 0.004}
boundaries:
  x_min: {inlet: {velocity: ["1 + 0.1 * y", 0, "0.05 * y"]}}
  x_max: outlet
  y_min: {wall: {velocity: [0.5, 0, 0]}}
  y_max: slip
bodies:
  - {name: ball, sphere: {center: [0.9, 0.8, 0.1], radius: 0.2}}
  - {name: block, box: {min: [1.4, 1.01, -1], max: [2.4, 2, 1]}}
acceleration: [0, 0, 0.1]
probes: [{name: wake, point: [1.3, 0.8, 0.1]}]
time: {end: 0.3}
)yaml";

std::string Bytes(const std::vector<v1::Sample>& samples) {
  std::string bytes;
  for (const v1::Sample& sample : samples) bytes += sample.SerializeAsString();
  return bytes;
}

TEST(RepeatTest, TheThreadCountChangesNoBit) {
  const v1::Case spec = ParseCase(kBusy);
  const Field field = Solve(*OpenDevice("cpu", 1), spec).last;
  const Outcome run = Must(Simulate(*OpenDevice("cpu", 1), spec));
  for (const int threads : {2, 5}) {
    const auto device = OpenDevice("cpu", threads);
    EXPECT_TRUE(Solve(*device, spec).last.velocity == field.velocity);
    EXPECT_TRUE(Bytes(Must(Simulate(*device, spec)).samples) == Bytes(run.samples));
  }
}

using AgreementTest = DeviceTest;

TEST_P(AgreementTest, AgreesWithTheCpu) {
  const auto cpu = OpenDevice("cpu");
  const v1::Case spec = ParseCase(kBusy);
  const Field expected = Solve(*cpu, spec).last;
  const Field found = Solve(device(), spec).last;
  ASSERT_EQ(found.solid, expected.solid);
  double error = 0;
  double norm = 0;
  for (size_t i = 0; i < found.velocity.size(); ++i) {
    error += std::pow(found.velocity[i] - expected.velocity[i], 2);
    norm += std::pow(expected.velocity[i], 2);
  }
  EXPECT_LT(std::sqrt(error / norm), 1e-5);
  EXPECT_NEAR(Run(kBusy).Body("ball").force_x().mean() /
                  Must(Simulate(*cpu, spec)).Body("ball").force_x().mean(),
              1, 1e-5);
}

INSTANTIATE_TEST_SUITE_P(On, AgreementTest, testing::Values("cpu:sse4", "cpu:avx2", "cuda"),
                         DeviceLabel);

using SimulationTest = DeviceTest;

TEST_P(SimulationTest, RepeatsBitForBitWhateverIsWritten) {
  EXPECT_TRUE(Bytes(Run(kBusy).samples) ==
              Bytes(Run(kBusy, {"output.fields.every=0.0371"}).samples));
}

TEST_P(SimulationTest, TimesEveryKernelOfThisJobAlone) {
  Run(kBusy);
  const v1::Summary summary = Run(kBusy).summary;
  for (const char* kernel : {"sweep", "gather_links", "apply_links"}) {
    EXPECT_EQ(summary.kernels().at(kernel).launches(), summary.steps()) << kernel;
  }
  for (const auto& [name, kernel] : summary.kernels()) EXPECT_GT(kernel.seconds(), 0) << name;
  EXPECT_EQ(device().held_bytes(), 0);
}

TEST_P(SimulationTest, BricksWithNoFluidTakeNoMemory) {
  const Settings solid = {"bodies=[{name: lid, box: {min: [-1, 0.4, -1], max: [9, 2, 1]}}]",
                          "probes=[]", "time.end=0.01"};
  EXPECT_LT(Run(kBusy, solid).summary.device_bytes(),
            0.6 * Run(kBusy, {"time.end=0.01"}).summary.device_bytes());
}

TEST_P(SimulationTest, ReferenceValuesComeFromTheInletAndTheOutline) {
  const Outcome run =
      Run(kBusy, {"bodies=[{name: ball, sphere: {center: [0.9, 0.8, 0.3], radius: 0.2}}]",
                  "boundaries.x_min.inlet.velocity=[2, 0, 0]", "time.end=0.05"});
  const v1::Reference& reference = run.summary.reference();
  EXPECT_DOUBLE_EQ(reference.velocity(), 2);
  EXPECT_NEAR(reference.length(), 0.4, 1e-4);
  EXPECT_NEAR(reference.area(), 0.125664, 1e-4);
  EXPECT_NEAR(run.Body("ball").volume(), 0.03351, 1e-3);
  EXPECT_NEAR(run.Body("ball").drag_coefficient().last(),
              run.Body("ball").force_x().last() / (2.4 * reference.area()), 1e-9);
}

TEST_P(SimulationTest, MomentsFollowTheirCentre) {
  const v1::BodySummary origin = Run(kBusy).Body("block");
  const v1::BodySummary moved = Run(kBusy, {"reference.moment_center=[0, 1, 0]"}).Body("block");
  EXPECT_NEAR(moved.moment_z().last(), origin.moment_z().last() + origin.force_x().last(), 1e-9);
}

TEST_P(SimulationTest, ADivergedFlowFailsWithItsTimeAndPlace) {
  // A narrow jet that the planner's samples cannot see.
  const auto run = Simulate(device(), ParseCase(R"yaml(
domain: {min: [0, 0], max: [4, 4], cell_size: 0.01, periodic: [x, y]}
fluid: {density: 1, kinematic_viscosity: 1e-7}
initial: {velocity: ["1 + 30 * exp(-1e6 * ((x - 1.215)^2 + (y - 2.505)^2))", 0]}
time: {end: 0.01})yaml"));
  EXPECT_TRUE(absl::IsOutOfRange(run.status()));
  EXPECT_THAT(run, FailsWith("diverged at t = 0 s (step 0), near (1.215, 2.505) m"));
}

TEST_P(SimulationTest, AGridTooLargeIsRefusedWithACellSizeThatFits) {
  const auto run = Simulate(device(), ParseCase(kBusy, {"domain.cell_size=0.0002"}));
  EXPECT_TRUE(absl::IsResourceExhausted(run.status()));
  EXPECT_THAT(run, FailsWith("would fit"));
}

CUMULO_ON_CPU_AND_GPU(SimulationTest);

TEST(SetupTest, RefusesWhatTheGridCannotHold) {
  const auto device = OpenDevice("cpu");
  const auto run = [&](const std::string& setting) {
    return Simulate(*device, ParseCase(kBusy, {setting}));
  };
  EXPECT_THAT(run("bodies[0].sphere.radius=0.001"), FailsWith("bodies[0]: `ball` fills no cell"));
  EXPECT_THAT(run("bodies[0].sphere.radius=100"), FailsWith("fill the whole domain"));
  EXPECT_THAT(run("bodies[1].box.min=[1.4, -1, -1]"), FailsWith("block the whole section"));
  EXPECT_THAT(run("probes[0].point=[0.9, 0.8, 0.1]"),
              FailsWith("probes[0].point: it lies inside a body"));
  EXPECT_THAT(run("bodies[0].surface.wall.velocity=[x - 0.9, y - 0.8, 0]"),
              FailsWith("pump fluid"));
  EXPECT_THAT(run("initial.pressure=sqrt(x - 1)"),
              FailsWith("initial.pressure: the formula has no finite value"));
}

}  // namespace
}  // namespace cumulo
