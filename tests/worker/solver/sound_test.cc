#include "tests/worker/solver/harness.h"

namespace cumulo {
namespace {

// A plane pulse of 1 Pa, off the middle of a duct of still fluid. Each half is 0.5 Pa.
constexpr char kPulse[] = R"yaml(
domain: {min: [0, 0], max: [4, 0.04], cell_size: 0.01, periodic: [y]}
fluid: {density: 1, kinematic_viscosity: 1e-5}
boundaries: {x_min: outlet, x_max: outlet}
initial: {pressure: "exp(-((x - 1.5) / 0.15)^2)"}
time: {end: 0.34}
)yaml";

class SoundTest : public DeviceTest {
 protected:
  // The share of a half pulse that is in the duct once both halves have reached its ends.
  double Echo(const Settings& settings) {
    double loudest = 0;
    ForEachFluidCell(Fields(kPulse, settings).last,
                     [&](const Int3&, const Vec3&, const Vec3&, double pressure) {
                       loudest = std::max(loudest, std::abs(pressure));
                     });
    return loudest / 0.5;
  }
};

TEST_P(SoundTest, APulseLeavesThroughEveryOpenFace) {
  EXPECT_GT(Echo({"boundaries.x_min=wall"}), 0.7);
  EXPECT_LT(Echo({}), 0.05);
  EXPECT_LT(Echo({"boundaries.x_min={inlet: {velocity: [0, 0]}}"}), 0.05);
  EXPECT_LT(Echo({"boundaries.x_min={inlet: {velocity: [1, 0]}}", "initial.velocity=[1, 0]"}),
            0.05);
  EXPECT_LT(Echo({"boundaries={x_min: far_field, x_max: far_field}"}), 0.05);
  EXPECT_GT(Echo({"boundaries.x_min={inlet: {velocity: [0, 0], absorbs_sound: false}}"}), 0.7);
}

TEST_P(SoundTest, AnAbsorbingLayerSwallowsAPulseBeforeAWall) {
  EXPECT_LT(Echo({"boundaries.x_min=wall", "absorbing_layers=[{faces: [x_min], thickness: 0.5}]"}),
            0.05);
}

TEST_P(SoundTest, ARoundPulseLeavesAFarField) {
  const Settings round = {"domain={min: [0, -1.5], max: [3, 1.5], cell_size: 0.025}",
                          "time.end=0.3", "initial.pressure=exp(-((x - 1.5)^2 + y^2) / 0.15^2)"};
  const auto with = [&](const std::string& face) {
    Settings settings = round;
    for (const char* name : kFaceNames) {
      if (name[0] != 'z') settings.push_back(std::string("boundaries.") + name + "=" + face);
    }
    return Echo(settings);
  };
  // The strongest echo is from 45 degrees, where (1 - cos) / (1 + cos) is 0.17.
  EXPECT_LT(with("far_field"), 0.17 * with("slip"));
}

TEST_P(SoundTest, AnAbsorbingLayerLeavesASteadyFlowAlone) {
  constexpr char kPost[] = R"(
domain: {min: [-2, -2], max: [4, 2], cell_size: 0.1}
fluid: {density: 1, kinematic_viscosity: 0.1}
wind: {speed: 1}
bodies: [{name: post, cylinder: {center: [0, 0], radius: 0.5}}]
time: {end: 40})";
  const double plain = Run(kPost).Body("post").force_x().last();
  EXPECT_NEAR(Run(kPost, {"absorbing_layers=[{faces: [x_max, y_min, y_max], thickness: 0.6}]"})
                      .Body("post")
                      .force_x()
                      .last() /
                  plain,
              1, 2e-3);
}

// Its core has a pressure of -e/2 * 0.2^2, or -0.054 Pa.
TEST_P(SoundTest, AVortexLeavesWithoutAPressureSpike) {
  const Outcome run = Run(R"yaml(
domain: {min: [-3, -1], max: [1, 1], cell_size: 0.025, periodic: [y]}
fluid: {density: 1, kinematic_viscosity: 1e-4}
boundaries: {x_min: {inlet: {velocity: [1, 0]}}, x_max: outlet}
initial:
  velocity: ["1 - y * exp(0.5 - (x^2 + y^2) / 0.08)", "x * exp(0.5 - (x^2 + y^2) / 0.08)"]
  pressure: solve
probes: [{name: core, point: [0, 0]}, {name: upstream, point: [-2, 0]}]
time: {end: 3, average_from: 0})yaml");
  const double core = run.Probe("core").pressure().min();
  EXPECT_NEAR(core, -0.054, 0.002);
  const v1::Statistic& upstream = run.Probe("upstream").pressure();
  EXPECT_LT(std::max(upstream.max(), -upstream.min()), -0.2 * core);
  EXPECT_LT(run.Probe("core").velocity_y().last(), 1e-3);
}

// Sound that rang between the faces would swing the drag at several Hz.
TEST_P(SoundTest, ASphereStartedInAWindHasNoSoundInItsDrag) {
  const Outcome run = Run(R"(
domain: {min: [-2, -2, -2], max: [4, 2, 2], cell_size: 0.125}
fluid: {density: 1, kinematic_viscosity: 0.02}
wind: {speed: 1}
bodies: [{name: ball, sphere: {center: [0, 0, 0], radius: 0.5}}]
time: {end: 12})");
  std::vector<double> drag;
  for (const v1::Sample& sample : run.samples) {
    if (sample.time() >= 6) drag.push_back(sample.bodies(0).force_x());
  }
  ASSERT_GT(drag.size(), 20);
  for (size_t i = 1; i + 1 < drag.size(); ++i) {
    EXPECT_NEAR((drag[i - 1] + drag[i + 1]) / 2 / drag[i], 1, 5e-4) << i;
  }
}

CUMULO_ON_CPU_AND_GPU(SoundTest);

}  // namespace
}  // namespace cumulo
