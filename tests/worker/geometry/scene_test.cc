#include <numbers>

#include "tests/worker/geometry/scenes.h"

namespace cumulo {
namespace {

using std::numbers::pi;
using std::numbers::sqrt2;

std::unique_ptr<Shape> ShapeOf(const std::string& body, const std::string& domain = kSpace) {
  return std::move(Must(LoadScene(CaseWith({body}, domain), {})).shapes[0]);
}

void ExpectOutline(const v1::Case& spec, double area, double width,
                   const Vec3& direction = {1, 0, 0}) {
  const Vec3 up = spec.domain().min_size() == 2 ? Cross({0, 0, 1}, direction) : Vec3{0, 0, 1};
  const Outline outline = MeasureOutline(Must(LoadScene(spec, {})), spec, direction, up);
  EXPECT_NEAR(outline.area, area, 1e-4 * area) << spec.ShortDebugString();
  EXPECT_NEAR(outline.width, width, 1e-4 * width) << spec.ShortDebugString();
}

TEST(Primitives, HaveTheirVolumesAndNoLeaks) {
  for (const auto& [body, volume] : std::map<std::string, double>{
           {"sphere {center: [0, 0, 0] radius: 1}", 4 * pi / 3},
           {"cylinder {center: [0, 0, 0] radius: 1}", 4.1 * pi},
           {"cylinder {center: [0.1, 0, 0] radius: 0.7 axis: [1, 2, 3] length: 2}", 0.98 * pi}}) {
    const auto shape = ShapeOf(body);
    const Voxels voxels(*shape, {-2, -2, -2}, 0.1, 41);
    EXPECT_NEAR(voxels.Volume(), volume, 0.02 * volume) << body;
    EXPECT_EQ(voxels.Leaks(), 0) << body;
  }
}

TEST(Primitives, AreTessellatedFinely) {
  for (const auto& [body, volume] : std::map<std::string, double>{
           {"sphere {center: [1, 0, 0] radius: 1}", 4 * pi / 3},
           {"box {min: [-1, 0, 1] max: [0, 2, 4]}", 6},
           {"cylinder {center: [0.1, 0, 0] radius: 0.7 axis: [1, 2, 3] length: 2}", 0.98 * pi}}) {
    EXPECT_NEAR(VolumeInTriangles(*ShapeOf(body)) / volume, 1, 3e-3) << body;
  }
}

TEST(Primitives, FacesOnCellCentresAreSolid) {
  const auto box = ShapeOf("box {min: [-0.3, -0.7, 0.1] max: [0.3, 0.1, 0.7]}");
  const Voxels voxels(*box, {-2, -2, -2}, 0.1, 41);
  EXPECT_EQ(voxels.Count(), 7 * 9 * 7);
  EXPECT_EQ(voxels.Leaks(), 0);
}

TEST(Primitives, LinksMeetTheTrueSurface) {
  const auto sphere = ShapeOf("sphere {center: [0, 0, 0] radius: 1}");
  EXPECT_NEAR(sphere->FirstHit({1, 1, 0}, {0, 0, 0})->fraction, 1 - 1 / sqrt2, 1e-12);
  EXPECT_FALSE(sphere->FirstHit({3, 0, 0}, {2, 0, 0}));
  EXPECT_FALSE(sphere->FirstHit({2, 0, 0}, {3, 0, 0}));
  const auto rod = ShapeOf("cylinder {center: [0, 0, 0] radius: 1 axis: [2, 0, 0] length: 1}");
  EXPECT_NEAR(rod->FirstHit({1, 0.5, 0}, {0, 0.5, 0})->fraction, 0.5, 1e-12);
  EXPECT_NEAR(rod->bounds().max.x, 0.5, 1e-6);
  EXPECT_NEAR(rod->bounds().max.y, 1, 1e-6);
}

TEST(Primitives, AreEndlessAlongZInTwoDimensions) {
  for (const char* body : {"sphere {center: [0, 0] radius: 1}", "box {min: [-1, -1] max: [1, 1]}",
                           "cylinder {center: [0, 0] radius: 1}"}) {
    const auto shape = ShapeOf(body, kPlane);
    EXPECT_TRUE(shape->Contains({0.9, 0, 5})) << body;
    EXPECT_TRUE(std::isinf(shape->bounds().max.z)) << body;
    EXPECT_NEAR(shape->FirstHit({1.25, 0, 0}, {0.25, 0, 1})->fraction, 0.25, 1e-12) << body;
    ExpectOutline(CaseWith({body}, kPlane), 2, 2);
  }
}

TEST(Outline, OfSimpleShapes) {
  const Vec3 diagonal = {1 / sqrt2, 1 / sqrt2, 0};
  ExpectOutline(CaseWith({}), 0, 0);
  ExpectOutline(CaseWith({"sphere {center: [0, 0.3, 0] radius: 1}"}), pi, 2, diagonal);
  ExpectOutline(CaseWith({"box {min: [0, 0, -1] max: [1, 1, 1]}"}), 2 * sqrt2, sqrt2, diagonal);
  ExpectOutline(CaseWith({"cylinder {center: [0, 0, 0] radius: 0.01 axis: [0, 1, 1] length: 2}"}),
                0.04, 2.02 / sqrt2);
  ExpectOutline(CaseWith({"box {min: [0, 0] max: [1, 1]}"}, kPlane), sqrt2, sqrt2, diagonal);
}

TEST(Outline, CountsOnlyWhatIsInTheDomain) {
  ExpectOutline(CaseWith({"cylinder {center: [0, 0, 0] radius: 0.5}"}), 4, 1);
  ExpectOutline(CaseWith({"cylinder {center: [0, 0, 0] radius: 1 axis: [1, 0, 0]}"}), pi, 2);
  ExpectOutline(CaseWith({"sphere {center: [0, 0, -2] radius: 1}"}), pi / 2, 1);
  ExpectOutline(CaseWith({"sphere {center: [2.6, 0, 0] radius: 1}"}), 0.64 * pi, 1.6);
  ExpectOutline(CaseWith({"box {min: [-9, -9, -9] max: [9, 9, -1]}"}), 4, 1);
  ExpectOutline(CaseWith({"sphere {center: [9, 0, 0] radius: 1}"}), 0, 0);
}

TEST(Outline, SeesABodyAcrossAPeriodicFaceWhole) {
  ExpectOutline(
      CaseWith({"sphere {center: [0, 2, 0] radius: 1}"}, std::string(kSpace) + " periodic: AXIS_Y"),
      pi, 2);
}

TEST(Outline, OfManyBodiesLeavesOutAVessel) {
  std::vector<std::string> bodies = {"sphere {center: [0, 0, 0] radius: 9} fluid: SIDE_INSIDE"};
  for (int i = 0; i < 100; ++i) {
    bodies.push_back("sphere {radius: 0.01 center: [0, 0, " + std::to_string(0.02 * i - 1) + "]}");
  }
  const v1::Case spec = CaseWith(bodies);
  EXPECT_NEAR(MeasureOutline(Must(LoadScene(spec, {})), spec, {1, 0, 0}, {0, 0, 1}).area, 0.01 * pi,
              1e-4);
}

TEST(Outline, CountsOverlapsOnceAndGapsNotAtAll) {
  ExpectOutline(CaseWith({"box {min: [0, 0, 0] max: [1, 1, 1]}",
                          "box {min: [-2, 0.5, 0.5] max: [-1, 1.5, 1.5]}"}),
                1.75, 1.5);
  ExpectOutline(CaseWith({"sphere {center: [0, -1, -1] radius: 0.01}",
                          "sphere {center: [0, 1, 1.5] radius: 0.01}"}),
                2e-4 * pi, 2.02);
}

}  // namespace
}  // namespace cumulo
