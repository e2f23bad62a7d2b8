#include <absl/strings/str_format.h>

#include "tests/worker/solver/particle_bench.h"

namespace cumulo {
namespace {

class ParticleWallsTest : public DeviceTest {};

// Too heavy to feel the air.
constexpr char kShot[] = "diameter: 1e-4, density: 1e9";

TEST_P(ParticleWallsTest, AParticleDepositsWhereAndWhenItTouches) {
  ParticleBench bench(
      device(), kStillAir,
      {"domain.min=[0, -0.013]",
       absl::StrFormat("particles=[{name: a, points: [[0.2, 0.9]], velocity: [1, 0], %s}]",
                       kShot)});
  const double fall = std::sqrt(2 * (0.913 - 5e-5) / 9.81);
  const ParticleRecord last = bench.AtEnd()[0];
  EXPECT_NEAR(last.age, fall, 1e-4);
  EXPECT_NEAR(last.point.x, 0.2 + fall, 1e-4);
  EXPECT_NEAR(last.point.y, -0.013 + 5e-5, 1e-6);
  EXPECT_NEAR(last.velocity[1], -9.81 * fall, 1e-3);
  EXPECT_EQ(bench.Summary().deposited_on().at("y_min").count(), 1);
}

TEST_P(ParticleWallsTest, ABounceKeepsItsShareOfTheSpeedAndEndsAtRest) {
  const double fall = std::sqrt(2 * 0.9 / 9.81);
  const std::string ball = absl::StrFormat(
      "particles=[{name: a, points: [[0.2, 0.9]], velocity: [0.1, 0], walls: bounce, restitution: "
      "0.5, %s}]",
      kShot);
  const ParticleRecord top =
      ParticleBench(device(), kStillAir, {ball, absl::StrCat("time.end=", 1.5 * fall)}).AtEnd()[0];
  EXPECT_NEAR(top.point.y, 0.9 / 4, 1e-3);
  const ParticleRecord last = ParticleBench(device(), kStillAir, {ball, "time.end=3"}).AtEnd()[0];
  EXPECT_EQ(last.fate, Fate::kInside);
  EXPECT_LT(Norm(last.point - Vec3{0.5, 5e-5}), 1e-4);
  EXPECT_LT(Norm(ToVec3(last.velocity) - Vec3{0.1, 0}), 1e-4);
}

TEST_P(ParticleWallsTest, SlipFacesAreMirrorsAndNamedWallsDoTheOtherThing) {
  ParticleBench bench(device(), kStillAir,
                      {"boundaries.x_max=slip", "time.end=4",
                       absl::StrFormat("particles=[{name: a, points: [[0.5, 0.5]], velocity: [1, "
                                       "0.8], gravity: [0, 0], except_on: [y_max], %s}]",
                                       kShot)});
  const ParticleRecord last = bench.AtEnd()[0];
  EXPECT_LT(Norm(last.point - Vec3{0, 0.3}), 5e-4);
  EXPECT_EQ(bench.Summary().deposited_on().at("x_min").count(), 1);
}

TEST_P(ParticleWallsTest, ASphereCatchesWhatFallsInItsShadow) {
  constexpr char kRain[] = R"yaml(
domain: {min: [0, 0, 0], max: [1, 1, 1], cell_size: 0.04, periodic: [x, y]}
fluid: {density: 1.2, kinematic_viscosity: 1.5e-5}
boundaries: {z_min: wall, z_max: wall}
bodies: [{name: ball, sphere: {center: [0.9, 0.51, 0.5], radius: 0.3}}]
particles: [{name: rain, box: {min: [0, 0, 0.9], max: [1, 1, 0.9]}, count: 20000, diameter: 1e-4, density: 1e9}]
time: {end: 1}
)yaml";
  for (const char* refinement :
       {"[]", "[{level: 1, box: {min: [0.5, 0, 0.6], max: [0.9, 0.5, 0.8]}}]"}) {
    ParticleBench bench(device(), kRain, {absl::StrCat("refinement=", refinement)});
    for (const ParticleRecord& drop : bench.AtEnd()) {
      const Vec3 arm = {std::remainder(drop.point.x - 0.9, 1), drop.point.y - 0.51,
                        drop.point.z - 0.5};
      ASSERT_EQ(drop.fate, Fate::kDeposited);
      if (drop.patch == kFaces) {
        ASSERT_NEAR(Norm(arm), 0.3, 0.15 * 0.04);
      } else {
        ASSERT_GT(std::hypot(arm.x, arm.y), 0.3);
      }
    }
    EXPECT_NEAR(bench.Summary().deposited_on().at("ball").count() / 20000., 0.09 * M_PI, 0.01);
  }
}

TEST_P(ParticleWallsTest, SurfacesInOnePlaneShareWhatLandsOnThem) {
  ParticleBench bench(
      device(), kStillAir,
      {"bodies=[{name: left, box: {min: [-1, -1], max: [0.4, 0.22]}}, {name: right, box: {min: "
       "[0.4, -1], max: [2, 0.22]}}]",
       absl::StrFormat("particles=[{name: a, box: {min: [0.3, 0.5], max: [0.5, 0.5]}, %s}]",
                       kShot)});
  for (const ParticleRecord& drop : bench.AtEnd()) {
    ASSERT_NEAR(drop.point.y, 0.22, 1e-4);
    ASSERT_EQ(bench.setup().surfaces[drop.patch].name, drop.point.x < 0.4 ? "left" : "right");
  }
}

// A sheet a fiftieth of a cell thick parts a stirred box, askew.
class SheetTest : public DeviceTest {
 protected:
  static double Side(const Vec3& point) { return point.y - 0.31 - 0.37 * point.x - 0.11 * point.z; }

  ParticleBench Stir(Settings settings) {
    std::string obj;
    for (const double lift : {0., 0.001}) {
      for (const auto& [x, z] : {std::pair(-1, -1), {2, -1}, {2, 2}, {-1, 2}}) {
        absl::StrAppendFormat(&obj, "v %d %g %d\n", x, 0.31 + 0.37 * x + 0.11 * z + lift, z);
      }
    }
    obj += "f 1 2 3 4\nf 8 7 6 5\nf 1 5 6 2\nf 2 6 7 3\nf 3 7 8 4\nf 4 8 5 1\n";
    const std::string digest(64, 'a');
    settings.push_back("bodies=[{name: sheet, mesh: {file: sheet.obj, units: m, digest: " + digest +
                       "}}]");
    return {device(),
            ParseCase(R"yaml(
domain: {min: [0, 0, 0], max: [1, 1, 0.5], cell_size: 0.05}
fluid: {density: 1, kinematic_viscosity: 0.01}
boundaries:
  {x_min: wall, x_max: wall, y_min: {wall: {velocity: [1, 0, 0.3]}}, y_max: {wall: {velocity: [1, 0, 0]}}, z_min: wall, z_max: slip}
particles: [{name: a, box: {min: [0, 0, 0], max: [1, 1, 0.5]}, count: 4000}]
time: {end: 2}
)yaml",
                      settings),
            {{digest, folder_.Write("sheet.obj", obj)}}};
  }

  static void ExpectNoneCrosses(ParticleBench& bench) {
    const Census first = bench.At(0.01);
    // The box's mean of the sheet's height.
    EXPECT_NEAR(ShareWith(first, [](const auto& one) { return Side(one.point) < 0; }), 0.5225,
                0.025);
    const Census last = bench.AtEnd();
    int moved = 0;
    for (size_t i = 0; i < last.size(); ++i) {
      ASSERT_EQ(last[i].fate, Fate::kInside);
      ASSERT_GT(Side(first[i].point) * Side(last[i].point), 0) << i;
      for (int axis = 0; axis < 3; ++axis) {
        ASSERT_THAT(last[i].point[axis],
                    testing::AllOf(testing::Gt(-1e-6), testing::Lt(axis == 2 ? 0.500001 : 1)));
      }
      if (Norm(last[i].point - first[i].point) > 0.05) ++moved;
    }
    EXPECT_GT(moved, 2000);
  }

  TestFolder folder_;
};

TEST_P(SheetTest, NothingPassesAThinWallOnOneLevelOrAtASeam) {
  for (const std::string refinement :
       {"[]", "[{level: 1, box: {min: [0.4, 0.3, 0.2], max: [0.6, 0.7, 0.5]}}]"}) {
    ParticleBench tracers = Stir({"refinement=" + refinement});
    ExpectNoneCrosses(tracers);
    // They rattle about, and then slide down the sheet and across the seams.
    ParticleBench grit = Stir({"refinement=" + refinement, "particles[0].diameter=1e-3",
                               "particles[0].density=1e6", "particles[0].walls=bounce",
                               "particles[0].restitution=0.6", "particles[0].velocity=[3, 2, -1]",
                               "particles[0].gravity=[0, -9.81, 0]", "particles[0].count=4000"});
    ExpectNoneCrosses(grit);
    EXPECT_EQ(ShareWith(grit.AtEnd(),
                        [](const auto& one) { return Side(one.point) > 0 && one.point.x > 0.3; }),
              0);
  }
}

TEST_P(ParticleWallsTest, TracersGetRoundBodiesAndNoneStays) {
  for (const std::string body : {"cylinder: {center: [0.8, 0.48], radius: 0.2}",
                                 "box: {min: [0.71, 0.33], max: [1.02, 0.64]}",
                                 "box: {min: [0.81, 0.33], max: [0.812, 0.64]}"}) {
    ParticleBench bench(
        device(), kParticleChannel,
        {"bodies=[{name: post, " + body + "}]", "boundaries.x_min.inlet.velocity=[1, 0]",
         "boundaries.y_min=slip", "boundaries.y_max=slip", "initial={}", "particles[0].start=3",
         "particles[0].count=2000", "time.end=60"});
    const Shape& post = *bench.setup().scene.shapes[0];
    for (int tenths = 35; tenths < 60; ++tenths) {
      ASSERT_EQ(ShareWith(bench.At(0.1 * tenths),
                          [&](const auto& one) {  // An edge is placed to half a cell.
                            return post.Contains(one.point + Vec3{0, 0.025}) &&
                                   post.Contains(one.point - Vec3{0, 0.025});
                          }),
                0)
          << body;
    }
    const v1::ParticleSummary summary = bench.Summary();
    EXPECT_EQ(summary.gone_through().at("x_max").count(), 2000) << body;
  }
}

CUMULO_ON_CPU_AND_GPU(ParticleWallsTest);
CUMULO_ON_CPU_AND_GPU(SheetTest);

}  // namespace
}  // namespace cumulo
