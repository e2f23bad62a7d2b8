#include "tests/support/files.h"
#include "tests/worker/solver/harness.h"
#include "worker/output/field_reader.h"
#include "worker/solver/inspect.h"

namespace cumulo {
namespace {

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

// With no wall, a force speeds the fluid up without end: far past what the plan expected of the
// first second, whose time step an extended run keeps.
TEST_P(SimulationTest, ADivergedFlowFailsWithItsTimeAndPlaceAndLastSoundField) {
  constexpr char kRunaway[] = R"(
domain: {min: [0, 0], max: [1, 1], cell_size: 0.05, periodic: [x, y]}
fluid: {density: 1, kinematic_viscosity: 1e-4}
acceleration: [1, 0]
time: {end: 1})";
  const TestFolder folder;
  Job job = {ParseCase(kRunaway), {}, folder.path()};
  auto simulation = Must(Simulation::Create(device(), job));
  Must(Complete(*simulation));
  job.checkpoint = folder.path() / "checkpoint";
  Must(Must(simulation->TakeCheckpoint()).write(*job.checkpoint));
  job.spec.mutable_time()->set_end(100);
  simulation = Must(Simulation::Create(device(), job));

  const auto run = Complete(*simulation);
  EXPECT_TRUE(absl::IsOutOfRange(run.status()));
  EXPECT_THAT(std::string(run.status().message()),
              testing::ContainsRegex(R"(diverged at t = [0-9.]+ s .* near \(0)"));
  Must(simulation->WriteResults());
  EXPECT_FALSE(simulation->done());
  EXPECT_EQ(simulation->Summarize().stop_reason(), "diverged");
  const Field last = Must(ParseField(Contents(folder.path() / "fields/0001.vti")));
  EXPECT_NEAR(last.velocity[0], simulation->Summarize().time(), 0.01);
}

TEST_P(SimulationTest, AGridTooLargeIsRefusedWithACellSizeThatFits) {
  const auto run = Simulate(device(), ParseCase(kBusy, {"domain.cell_size=0.0002"}));
  EXPECT_TRUE(absl::IsResourceExhausted(run.status()));
  EXPECT_THAT(run, FailsWith("would fit"));
}

TEST_P(SimulationTest, StopsWhenSteady) {
  constexpr char kCouette[] = R"(
domain: {min: [0, 0], max: [0.2, 1], cell_size: 0.05, periodic: [x]}
fluid: {density: 1, kinematic_viscosity: 0.1}
boundaries: {y_min: wall, y_max: {wall: {velocity: [1, 0]}}}
time: {end: 1000, stop_when_steady: 1e-4})";
  const v1::Summary steady = Run(kCouette).summary;
  EXPECT_EQ(steady.stop_reason(), "steady");
  EXPECT_NEAR(steady.time(), 10, 2);
  EXPECT_NEAR(steady.mean_velocity().x().last(), 0.5, 1e-4);
  EXPECT_EQ(steady.mean_velocity().x().mean(), steady.mean_velocity().x().last());
  const v1::Summary early = Run(kCouette, {"time.end=3"}).summary;
  EXPECT_EQ(early.stop_reason(), "end_time");
  EXPECT_EQ(early.warnings(0).code(), "not_steady");
}

TEST_P(SimulationTest, AnInspectionForetellsTheRun) {
  const TestFolder folder;
  const v1::Summary told = Must(Inspect(device(), {ParseCase(kBusy), {}, folder.path()}));
  const v1::Summary run = Run(kBusy).summary;
  EXPECT_EQ(told.cells(), run.cells());
  EXPECT_EQ(told.steps(), run.steps());
  EXPECT_NEAR(1. * told.device_bytes() / run.device_bytes(), 1, 0.05);
  EXPECT_THAT(told.bodies().at("block").max(),
              testing::Pointwise(testing::DoubleNear(1e-6), {2.4, 1.62, 0.7}));
  EXPECT_THAT(Contents(folder.path() / "grid.png"), testing::StartsWith("\x89PNG"));
  const Job huge = {ParseCase(kBusy, {"domain.cell_size=0.0002"}), {}, folder.path()};
  EXPECT_EQ(Must(Inspect(device(), huge)).warnings(0).code(), "too_large");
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
