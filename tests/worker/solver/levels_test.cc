#include <numbers>

#include "tests/support/csv_table.h"
#include "tests/support/files.h"
#include "tests/worker/solver/bench.h"

namespace cumulo {
namespace {

// What else a case may hold, on grids with several levels.
class LevelTest : public DeviceTest {
 protected:
  std::unique_ptr<Simulation> Start(const v1::Case& spec, const std::string& name,
                                    const std::optional<std::filesystem::path>& from = {}) {
    return Must(Simulation::Create(device(), {spec, {}, folder_.path() / name, from}));
  }
  std::filesystem::path Path(const std::string& name) const { return folder_.path() / name; }

 private:
  TestFolder folder_;
};

// Poiseuille flow, with seams across the inlet, the outlet and both walls.
constexpr char kPatchedChannel[] = R"yaml(
domain: {min: [0, 0], max: [2, 1], cell_size: 0.05}
fluid: {density: 2, kinematic_viscosity: 0.05}
boundaries:
  x_min: {inlet: {velocity: ["4 * y * (1 - y)", 0]}}
  x_max: {outlet: {pressure: 3}}
  y_min: wall
  y_max: wall
refinement:
  - {level: 1, box: {min: [0, 0], max: [0.4, 0.4]}}
  - {level: 2, box: {min: [0.9, 0], max: [1.1, 0.2]}}
  - {level: 1, box: {min: [1.6, 0.5], max: [2, 1]}}
initial: {velocity: ["4 * y * (1 - y)", 0], pressure: solve}
time: {end: 6, average_from: 5}
)yaml";

TEST_P(LevelTest, FacesAndMeasurementsSpanLevels) {
  const Outcome run = Must(Complete(*Start(
      ParseCase(kPatchedChannel,
                {"sections=[{name: tilted, point: [1, 0.1], normal: [3, 2]}]",
                 "probes=[{name: fine, point: [1, 0.1]}, {name: seam, point: [0.4, 0.3]}]",
                 "output={lines: [{name: across, from: [1, 0], to: [1, 1]}], profiles: [y]}"}),
      "run")));
  EXPECT_NEAR(run.Face("x_min").flow_rate().mean(), -2. / 3, 1e-3);
  EXPECT_NEAR(run.Face("x_max").flow_rate().mean(), 2. / 3, 2e-3);
  EXPECT_NEAR(run.Face("tilted").flow_rate().mean(), 2. / 3, 2e-3);
  EXPECT_NEAR(run.Face("x_max").pressure().mean(), 3, 0.005);
  EXPECT_NEAR(run.Face("x_min").pressure().mean(), 3 + 1.6, 0.02);
  for (const char* wall : {"y_min", "y_max"}) {
    EXPECT_NEAR(run.Face(wall).force_x().mean(), 0.8, 0.025) << wall;
  }
  EXPECT_NEAR(run.Probe("fine").velocity_x().mean(), 0.36, 0.003);
  EXPECT_NEAR(run.Probe("seam").velocity_x().mean(), 0.84, 0.005);
  EXPECT_NEAR(run.summary.mean_velocity().x().mean(), 2. / 3, 2e-3);
  EXPECT_NEAR(run.samples.back().monitors().mass(), 4, 0.05);
  for (const std::string file : {"lines/across.csv", "profiles/y.csv"}) {
    const CsvTable table(Contents(Path("run") / file));
    const auto heights = table.Column("y"), speeds = table.Column("mean_velocity_x");
    ASSERT_GE(heights.size(), 20) << file;
    for (size_t i = 0; i < heights.size(); ++i) {
      EXPECT_NEAR(speeds[i], 4 * heights[i] * (1 - heights[i]), 0.006) << file << heights[i];
    }
  }
  double area = 0, work = 0;
  for (const v1::LevelSummary& level : run.summary.levels()) {
    area += static_cast<double>(level.cells()) * level.cell_size() * level.cell_size();
    work += level.work_share();
  }
  EXPECT_NEAR(area, 2, 1e-9);
  EXPECT_NEAR(work, 1, 1e-9);
}

TEST_P(LevelTest, ABodyAcrossASeamFeelsTheForceOfOneGrid) {
  const auto drag = [&](const std::string& body, const std::string& regions) {
    return Run(kPatchedChannel, {"bodies=[{name: it, " + body + "}]", "refinement=" + regions,
                                 "initial=null", "domain.cell_size=0.025"})
        .Body("it")
        .force_x()
        .mean();
  };
  for (const std::string body : {"cylinder: {center: [0.8, 0.52], radius: 0.2}",
                                 "box: {min: [0.801, 0.3], max: [0.803, 0.7]}"}) {
    const double coarse = drag(body, "null");
    const double fine = drag(body, "[{level: 1, body: it, distance: 0.1}]");
    const double half = drag(body, "[{level: 1, box: {min: [0.4, 0], max: [1.2, 0.5]}}]");
    EXPECT_NEAR(fine / coarse, 1, 0.05) << body;
    EXPECT_NEAR(half, (coarse + fine) / 2, 0.01 * fine) << body;
  }
}

TEST_P(LevelTest, APocketIsSealedOnEveryLevel) {
  const Outcome run = Run(kPatchedChannel, {R"(bodies=[
      {name: a, box: {min: [0.6, -1], max: [0.7, 0.4]}},
      {name: b, box: {min: [1.3, -1], max: [1.4, 0.4]}},
      {name: c, box: {min: [0.6, 0.3], max: [1.4, 0.4]}}])",
                                            "initial=null", "time={end: 0.1}"});
  double area = 0;
  for (const v1::LevelSummary& level : run.summary.levels()) {
    area += static_cast<double>(level.cells()) * level.cell_size() * level.cell_size();
  }
  EXPECT_NEAR(area, 2 - 0.8 * 0.4, 1e-9);
}

constexpr char kPatchedFoam[] = R"yaml(
domain: {min: [0, 0], max: [1, 1], cell_size: 1 / 16, periodic: [x, y]}
fluid: {density: 2, kinematic_viscosity: 0.01}
acceleration: [3, 0]
zones: [{name: foam, box: {min: [0, 0], max: [1, 1]}, porous: {darcy: 200, forchheimer: 2}}]
refinement: [{level: 2, box: {min: [0.4, 0.4], max: [0.6, 0.6]}}]
time: {end: 8, average_from: 7}
)yaml";

// 3 = 0.01 * 200 u + 2 u^2 / 2.
TEST_P(LevelTest, ForcesAndZonesActOnEveryLevel) {
  for (const Settings& settings : {Settings{},
                                   {"acceleration=[3 + 0 * x, 0]"},
                                   {"acceleration=null", "flow_control.bulk_velocity=1"}}) {
    const Outcome run = Run(kPatchedFoam, settings);
    const v1::ZoneSummary& foam = run.summary.zones().at("foam");
    EXPECT_NEAR(run.summary.mean_velocity().x().mean(), 1, 2e-3);
    EXPECT_NEAR(run.samples.back().monitors().max_speed(), 1, 5e-3);
    EXPECT_NEAR(foam.force_x().mean(), 6, 0.02);
    EXPECT_NEAR(foam.volume(), 1, 1e-9);
  }
}

TEST_P(LevelTest, ADiscAcrossASeamKeepsItsThrust) {
  const Outcome run = Run(kPatchedChannel, {"zones=[{name: disc, actuator_disc: {center: [1, 0.3], "
                                            "axis: x, radius: 0.25, thrust: 0.2}}]"});
  EXPECT_NEAR(std::abs(run.summary.zones().at("disc").force_x().mean()), 0.2, 1e-3);
}

TEST_P(LevelTest, ARotorsTorqueIsCouettes) {
  const Outcome run = Run(R"yaml(
domain: {min: [-1.1, -1.1], max: [1.1, 1.1], cell_size: 0.05}
fluid: {density: 2, kinematic_viscosity: 0.05}
rotating_frame: {rpm: 30 / pi}
bodies:
  - name: tank
    cylinder: {center: [0, 0], radius: 1}
    fluid: inside
    surface: {wall: {velocity: [0, 0]}}
  - {name: rotor, cylinder: {center: [0, 0], radius: 0.5}}
refinement: [{level: 2, body: rotor, distance: 0.06}]
time: {end: 8, average_from: 7}
)yaml");
  EXPECT_NEAR(run.Body("rotor").torque().mean() / (-0.4 * std::numbers::pi / 3), 1, 0.01);
}

TEST_P(LevelTest, AResumedRunEqualsAnUnbrokenOneBitForBit) {
  const Settings busy = {"domain.cell_size=0.1", "time={end: 0.9, average_from: 0.1}",
                         "output={means: {}, surfaces: [ball], profiles: [y]}",
                         "refinement=[{level: 2, body: ball, distance: 0.05}]"};
  Settings modelled = busy;
  modelled.emplace_back("solver={collision: cumulant4_advection, turbulence: wale}");
  for (const v1::Case& spec :
       {ParseCase(kBusy, busy), ParseCase(kBusy, modelled),
        ParseCase(kPatchedFoam, {"flow_control.bulk_velocity=1", "time={end: 2}"})}) {
    std::filesystem::remove_all(Path("whole"));
    const auto whole = Start(spec, "whole");
    std::vector<v1::Sample> before;
    while (whole->progress().step() < 31) {
      before.append_range(Must(whole->Advance()));
    }
    const Checkpoint taken = Must(whole->TakeCheckpoint());
    ASSERT_FALSE(whole->done());
    const Outcome unbroken = Must(Complete(*whole));
    Must(taken.write(Path("checkpoint")));
    const Outcome resumed = Must(Complete(*Start(spec, "resumed", Path("checkpoint"))));
    EXPECT_TRUE(Bytes(resumed.samples) == Bytes(unbroken.samples));
    for (const auto& file : std::filesystem::recursive_directory_iterator(Path("whole"))) {
      if (!file.is_regular_file()) continue;
      const auto name = file.path().lexically_relative(Path("whole"));
      EXPECT_TRUE(Contents(file.path()) == Contents(Path("resumed") / name)) << name;
    }
  }
}

TEST_P(LevelTest, HowStepsAreBatchedChangesNoBit) {
  const auto flow = [&](int batch) {
    Bench bench(device(), kPatchedFoam, {"initial.velocity=[sin(2*pi*y), 0]"});
    for (int step = 0; step < 140; step += batch) bench.nest.Advance(batch);
    return bench.Flow().velocity;
  };
  const auto single = flow(1);
  EXPECT_TRUE(std::ranges::equal(single, flow(7)));
  EXPECT_TRUE(std::ranges::equal(single, flow(140)));
}

TEST_P(LevelTest, AgreesWithADeviceThatHasOtherBricks) {
  const v1::Case spec = ParseCase(
      kBusy, {"domain.cell_size=0.1", "refinement=[{level: 2, body: ball, distance: 0.05}]"});
  const auto drag = [&](Device& on) {
    return Must(Simulate(on, spec)).Body("ball").force_x().last();
  };
  EXPECT_NEAR(drag(device()) / drag(*OpenDevice("cpu:sse4")), 1, 1e-4);
}

CUMULO_ON_CPU_AND_GPU(LevelTest);

}  // namespace
}  // namespace cumulo
