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

CUMULO_ON_CPU_AND_GPU(SoundTest);

}  // namespace
}  // namespace cumulo
