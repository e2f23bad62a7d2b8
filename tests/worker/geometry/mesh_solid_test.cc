#include <numbers>
#include <random>

#include "tests/worker/geometry/meshes.h"

namespace cumulo {
namespace {

using std::numbers::pi;
using testing::AllOf;
using testing::ElementsAre;
using testing::IsEmpty;

constexpr int kCubeCells = 11 * 11 * 11;

Facets Flipped(Facets soup) {
  for (Triangle& triangle : soup) std::ranges::reverse(triangle);
  return soup;
}

// The surface point(u, v) over the unit square, in `size` by `size` quadrangles.
Facets Patch(int size, const std::function<Vec3(double, double)>& point) {
  const auto at = [&](double i, double j) { return point(i / size, j / size); };
  Facets soup;
  for (int i = 0; i < size; ++i) {
    for (int j = 0; j < size; ++j) {
      soup.push_back({at(i, j), at(i + 1, j), at(i + 1, j + 1)});
      soup.push_back({at(i, j), at(i + 1, j + 1), at(i, j + 1)});
    }
  }
  return soup;
}

// One sixth of the unit sphere.
Facets SpherePatch(int face, int size) {
  return Patch(size, [&](double u, double v) {
    Vec3 p;
    p[face % 3] = face < 3 ? -1 : 1;
    p[(face + 1) % 3] = 2 * u - 1;
    p[(face + 2) % 3] = 2 * v - 1;
    return Normalized(p);
  });
}

std::vector<std::string> Warnings(const Scene& scene) {
  std::vector<std::string> codes;
  codes.reserve(scene.warnings.size());
  for (const v1::Warning& warning : scene.warnings) codes.push_back(warning.code());
  return codes;
}

void ExpectCells(const Facets& soup, int cells, int slack = 0) {
  const Scene scene = Load(soup);
  const Voxels voxels = Voxelize(scene);
  EXPECT_NEAR(voxels.Count(), cells, slack);
  EXPECT_EQ(voxels.Leaks(), 0);
}

void ExpectBounds(const Scene& scene, const Bounds& box) {
  EXPECT_LT(Norm(scene.shapes[0]->bounds().min - box.min), 1e-4);
  EXPECT_LT(Norm(scene.shapes[0]->bounds().max - box.max), 1e-4);
}

TEST(MeshSolid, RowsThroughVerticesAndEdgesCountOnce) {
  Facets octahedron;
  for (int i = 0; i < 8; ++i) {
    const Vec3 p = Corner({{-0.5, -0.5, -0.5}, {0.5, 0.5, 0.5}}, i);
    octahedron.push_back({{{p.x, 0, 0}, {0, p.y, 0}, {0, 0, p.z}}});
  }
  ExpectCells(octahedron, 231);  // The whole points with |x| + |y| + |z| <= 5.
}

TEST(MeshSolid, LinksMeetTheTrueSurface) {
  const Scene scene = Load(BoxMesh());
  EXPECT_NEAR(scene.shapes[0]->FirstHit({0.8, 0.1, 0.1}, {0.4, 0.2, 0})->fraction, 0.25, 1e-12);
  EXPECT_NEAR(scene.shapes[0]->FirstHit({-1.3, 0, 0}, {2.7, 0, 0})->fraction, 0.25, 1e-12);
  EXPECT_FALSE(scene.shapes[0]->FirstHit({0.8, 0, 0}, {0.9, 0, 0}));
}

TEST(MeshSolid, WindingsAndCopiesDoNotMatter) {
  EXPECT_NEAR(VolumeInTriangles(*Load(Flipped(BoxMesh())).shapes[0]), 1, 1e-12);
  ExpectCells(Flipped(BoxMesh()), kCubeCells);
  ExpectCells(BoxMesh() + BoxMesh(), kCubeCells);
  ExpectCells(BoxMesh() + Flipped(BoxMesh()), kCubeCells);
  std::mt19937 random(1);
  for (int trial = 0; trial < 20; ++trial) {
    Facets soup = trial % 2 == 0 ? BoxMesh() : BoxMesh() + BoxMesh();
    std::ranges::shuffle(soup, random);
    for (Triangle& triangle : soup) std::ranges::shuffle(triangle, random);
    ExpectCells(soup, kCubeCells);
  }
}

TEST(MeshSolid, PartsThatOverlapOrTouchAreUnited) {
  for (const auto& [shift, shared] : {std::pair(Vec3{-0.5, -0.5, -0.5}, 6 * 6 * 6),
                                      {{-1, 0, 0}, 11 * 11},
                                      {{-1, -1, 0}, 11},
                                      {{-1, -1, -1}, 1}}) {
    const Facets other = BoxMesh({kCube.min + shift, kCube.max + shift});
    ExpectCells(BoxMesh() + other, 2 * kCubeCells - shared);
    ExpectCells(BoxMesh() + Flipped(other), 2 * kCubeCells - shared);
  }
  ExpectCells(BoxMesh() + Flipped(BoxMesh({{0, 0, 0}, {0.4, 0.4, 0.4}})), kCubeCells);
}

TEST(MeshSolid, ABoreStaysOpenThroughStackedRings) {
  const auto ring = [](double bottom) {
    return Patch(4, [&](double u, double v) {
      const int around = static_cast<int>(4 * u) % 4, section = static_cast<int>(4 * v) % 4;
      const double half = section < 2 ? 0.25 : 0.55;
      return Vec3{around < 2 ? -half : half, around % 3 == 0 ? -half : half,
                  bottom + (section % 3 == 0 ? 0 : 0.5)};
    });
  };
  ExpectCells(ring(-0.75) + ring(-0.25) + ring(0.25), (11 * 11 - 5 * 5) * 15);
}

TEST(MeshSolid, HolesAreCappedWithAWarning) {
  const Facets cube = BoxMesh({{-0.35, -0.35, -0.35}, {0.75, 0.75, 0.75}});
  for (int missing = 0; missing < 11; ++missing) {
    Facets soup = cube;
    soup.erase(soup.begin() + missing, soup.begin() + missing + 2 - missing % 2);
    ExpectCells(soup, kCubeCells);
    EXPECT_THAT(Warnings(Load(soup)), ElementsAre("open_mesh"));
  }
}

TEST(MeshSolid, PatchesThatWereMeshedOneByOneAreJoined) {
  std::mt19937 random(1);
  for (double gap : {0.0, 1e-7, 1e-4, 1e-3, 1e-2}) {
    SCOPED_TRACE(gap);
    std::uniform_real_distribution<double> noise(-gap, gap);
    Facets soup;
    for (int face = 0; face < 6; ++face) {
      Facets patch = SpherePatch(face, 11 + 3 * face);
      const Vec3 shift = {noise(random), noise(random), noise(random)};
      for (Triangle& triangle : patch) {
        for (Vec3& corner : triangle) corner += shift;
      }
      soup = soup + patch;
    }
    ExpectCells(soup, 4160, 80);
  }
}

TEST(MeshSolid, AFlatSheetStopsLinksFromBothSidesButNotInItsHole) {
  const Scene scene = Load(Patch(32, [](double u, double v) {
    const double angle = 2 * pi * std::fmod(u, 1);
    return Vec3{0.02, (0.5 + v) * std::cos(angle), (0.5 + v) * std::sin(angle)};
  }));
  const Shape& washer = *scene.shapes[0];
  EXPECT_THAT(Warnings(scene), IsEmpty());
  EXPECT_EQ(Voxelize(scene).Count(), 0);
  EXPECT_NEAR(washer.FirstHit({0, 1, 0}, {0.1, 1, 0.1})->fraction, 0.2, 1e-9);
  EXPECT_NEAR(washer.FirstHit({0, 1, 0}, {0.1, 1, 0.1})->normal.x, -1, 1e-9);
  EXPECT_NEAR(washer.FirstHit({0.1, 1, 0.1}, {0, 1, 0})->normal.x, 1, 1e-9);
  EXPECT_FALSE(washer.FirstHit({0, 0, 0}, {0.1, 0, 0}));
}

TEST(MeshSolid, ASailIsASheetWithAWarning) {
  const Scene scene = Load(
      Patch(16, [](double u, double v) { return Vec3{std::sin(pi * u), std::cos(pi * u), v}; }));
  EXPECT_THAT(Warnings(scene), ElementsAre("sheet"));
  EXPECT_FALSE(scene.shapes[0]->Contains({0.5, 0, 0.5}));
}

TEST(MeshSolid, NormalsAreSmoothAcrossFacetsAndSharpAtEdges) {
  Facets ball;
  for (int face = 0; face < 6; ++face) ball = ball + SpherePatch(face, 12);
  const Scene scene = Load(ball);
  std::mt19937 random(1);
  std::normal_distribution<double> spread;
  for (int i = 0; i < 200; ++i) {
    const Vec3 out = Normalized({spread(random), spread(random), spread(random)});
    // A facet's own normal is up to 0.12 off.
    EXPECT_LT(Norm(scene.shapes[0]->FirstHit(1.1 * out, 0.9 * out)->normal - out), 0.03);
  }
  const Hit near_edge = *Load(BoxMesh()).shapes[0]->FirstHit({0.8, 0.69, 0}, {0.6, 0.69, 0});
  EXPECT_LT(Norm(near_edge.normal - Vec3{1, 0, 0}), 1e-9);
}

TEST(MeshSolid, IsCutInTheMiddleInTwoDimensions) {
  // A thin, tapered tube with no ends, far from z = 0. Its radius is 1 half way up.
  const Facets tube = Patch(64, [](double u, double v) {
    const double angle = 2 * pi * std::fmod(u, 1);
    return Vec3{(0.5 + v) * std::cos(angle), (0.5 + v) * std::sin(angle), 50 + 0.01 * v};
  });
  const Scene scene = Load(tube, "", kPlane);
  EXPECT_TRUE(scene.shapes[0]->Contains({0.99, 0, 7}));
  EXPECT_FALSE(scene.shapes[0]->Contains({1.01, 0, 7}));
  EXPECT_NEAR(scene.shapes[0]->FirstHit({1.05, 0, 0}, {0.95, 0, 0.1})->fraction, 0.5, 1e-6);
  EXPECT_NEAR(MeasureOutline(scene, CaseWith({}, kPlane), {1, 0, 0}, {0, 1, 0}).area, 2, 1e-6);
  EXPECT_THAT(Warnings(scene), IsEmpty());
}

TEST(MeshSolid, AFlatProfileServesInTwoDimensions) {
  const Facets washer = Patch(32, [](double u, double v) {
    const double angle = 2 * pi * std::fmod(u, 1);
    return Vec3{(0.5 + v / 2) * std::cos(angle), (0.5 + v / 2) * std::sin(angle), 3};
  });
  const Scene scene = Load(washer, "", kPlane);
  EXPECT_TRUE(scene.shapes[0]->Contains({0.75, 0, 0}));
  EXPECT_FALSE(scene.shapes[0]->Contains({0.1, 0.1, 0}));
  EXPECT_NEAR(scene.shapes[0]->FirstHit({0.45, 0, 0}, {0.55, 0, 0})->fraction, 0.5, 1e-3);
}

TEST(MeshSolid, HasAnOutline) {
  const auto area = [](const Facets& soup, const std::string& settings = "") {
    return MeasureOutline(Load(soup, settings), CaseWith({}), {1, 0, 0}, {0, 0, 1}).area;
  };
  EXPECT_NEAR(area(BoxMesh(), "rotate {axis: [0, 1, 0] degrees: 45}"), std::sqrt(2), 1e-4);
  EXPECT_NEAR(area(BoxMesh() + BoxMesh({{1, 1, 1}, {3, 3, 1.5}})), 1.5, 2e-4);
  EXPECT_NEAR(area(BoxMesh({{-3, -3, -3}, {3, 3, -1}})), 4, 1e-4);
}

TEST(Placement, AppliesUnitsScaleRotationsAndTranslationInOrder) {
  const Facets box = BoxMesh({{0, 0, 0}, {100, 200, 300}});
  ExpectBounds(Load(box, "units: UNITS_IN scale: 0.1"), {{}, {0.254, 0.508, 0.762}});
  ExpectBounds(Load(box,
                    "units: UNITS_MM scale: 2 translate: [0, 0, 1] "
                    "rotate {axis: [0, 0, 2] degrees: 90 center: [1, 0, 0]} "
                    "rotate {axis: [1, 0, 0] degrees: 90}"),
               {{0.6, -0.6, 0}, {1, 0, 0.2}});
}

TEST(Placement, KeepsItsPrecisionFarFromTheOrigin) {
  const Vec3 far = {500000, 5000000, 0};
  const Scene scene = Load(BoxMesh({kCube.min + far, kCube.max + far}), "",
                           "min: [499998, 4999998, -2] max: [500002, 5000002, 2] cell_size: 0.1");
  const Voxels voxels(*scene.shapes[0], far - Vec3{1, 1, 1}, 0.1, 21);
  EXPECT_EQ(voxels.Count(), kCubeCells);
  EXPECT_EQ(voxels.Leaks(), 0);
}

TEST(Placement, AMisfitGivesBothSizesAndTheFix) {
  const auto load = [](const Bounds& box, const std::string& settings = "") {
    return LoadFile("a.stl", AsciiStl(BoxMesh(box)), settings);
  };
  EXPECT_THAT(load({{0, 0, 0}, {1000, 400, 300}}),
              AllOf(FailsWith("far larger"), FailsWith("1000 x 400 x 300 m"),
                    FailsWith("4 x 4 x 4 m"), FailsWith("fit with `units: mm`")));
  EXPECT_THAT(load({{0, 0, 0}, {1, 1, 1}}, "units: UNITS_MM"),
              AllOf(FailsWith("smaller than one cell"), FailsWith("`units: m`")));
  EXPECT_THAT(load({{5, 0, 0}, {6, 1, 1}}), AllOf(FailsWith("outside"), FailsWith("`translate`")));
  const Bounds terrain = {{-20, -20, -3}, {20, 20, -1}};
  EXPECT_THAT(load(terrain), FailsWith("say `units: m`"));
  EXPECT_TRUE(load(terrain, "units: UNITS_M").ok());
}

// The volume of a file's solid, from 100^3 points in a box of side `size`.
double VolumeOf(const std::filesystem::path& file, const Vec3& low, double size) {
  const std::string domain =
      absl::StrFormat("min: [%g, %g, %g] max: [%g, %g, %g] cell_size: %g", low.x, low.y, low.z,
                      low.x + size, low.y + size, low.z + size, size / 100);
  const Scene scene = Must(LoadFile(file.filename(), Contents(file), "", domain));
  const Voxels voxels(*scene.shapes[0], low, size / 100, 100);
  EXPECT_EQ(voxels.Leaks(), 0) << file;
  return voxels.Volume();
}

TEST(RealMeshes, GiveTheSolidThatAPersonSees) {
  const auto folder = OutsideData("meshes");
  if (!folder) GTEST_SKIP() << "CUMULO_OUTSIDE_DATA is not set";
  struct Sample {
    const char* file;
    Vec3 low;
    double size, volume;
  };
  // Closed meshes have their exact volumes; the others, those of voxels that were checked by
  // slices.
  for (const auto& [file, low, size, volume] :
       std::vector<Sample>{{"ahmed_25deg.obj", {-0.11, -0.2, -0.005}, 1.08, 0.110897},
                           {"building_block.ply", {-63, -37, -1}, 33, 18959.6},
                           {"cube_quads_negative.obj", {-1.11, -1.11, -1.11}, 2.5, 8},
                           {"halfdonut_uppercase.stl", {-0.11, -0.11, -0.11}, 3.2, 2.34315},
                           {"multibody_crlf.stl", {-0.52, -0.73, -0.06}, 1.12, 0.00742},
                           {"sphere_with_hole.stl", {-0.1, -0.1, -0.1}, 3.2, 13.58},
                           {"aorta_open_ends.stl", {205, 100, 12}, 80, 12450},
                           {"car_prius.obj", {-105, -230, -3}, 480, 7.98e6},
                           {"wing_c172_ascii.stl", {-0.02, -0.1, -0.02}, 5.4, 1.039},
                           {"propeller_1345.stl", {-0.002, -0.002, -0.002}, 0.35, 1.8e-5}}) {
    EXPECT_NEAR(VolumeOf(*folder / file, low, size) / volume, 1, 0.05) << file;
  }
}

}  // namespace
}  // namespace cumulo
