#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <numbers>

#include "tests/worker/geometry/meshes.h"
#include "tests/worker/grid/layouts.h"

namespace cumulo {
namespace {

using std::numbers::pi;
using testing::AllOf;
using testing::ElementsAre;
using testing::IsEmpty;

// Along x about the origin, with a radius of 0.2 and no ends.
Facets Tube(double length) {
  const auto at = [&](int i, double x) {
    return Vec3{x * length, 0.2 * std::cos(pi * (i % 64) / 32), 0.2 * std::sin(pi * (i % 64) / 32)};
  };
  Facets facets;
  for (int i = 0; i < 64; ++i) {
    facets.push_back({at(i, -0.5), at(i + 1, -0.5), at(i + 1, 0.5)});
    facets.push_back({at(i, -0.5), at(i, 0.5), at(i + 1, 0.5)});
  }
  return facets;
}

constexpr char kTiltedTube[] =
    "mesh: {file: tube.stl, rotate: [{axis: z, degrees: 30}], translate: [0.5, 0.5, 0.5]}";
constexpr char kIn[] = "{name: in, near: [0.2, 0.3, 0.55], inlet: {velocity: [1, 0, 0]}}";
constexpr char kOut[] = "{name: out, near: [0.8, 0.7, 0.5], outlet: {pressure: 3}}";

absl::StatusOr<LaidOut> Vessel(const std::string& shape, const std::vector<std::string>& openings,
                               const std::string& domain = Dry(), double length = 0.7) {
  return LayOut(absl::StrFormat("%sbodies: [{name: pipe, fluid: inside, %s, openings: [%s]}]",
                                domain, shape, absl::StrJoin(openings, ", ")),
                {{"tube.stl", AsciiStl(Tube(length))}});
}

TEST(Vessel, HasItsOpeningsAtAnyAngle) {
  const Vec3 axis = {std::cos(pi / 6), 0.5, 0}, middle = {0.5, 0.5, 0.5};
  for (const char* shape :
       {kTiltedTube,
        "cylinder: {center: [0.5, 0.5, 0.5], radius: 0.2, length: 0.7, axis: [sqrt(3), 1, 0]}"}) {
    SCOPED_TRACE(shape);
    const LaidOut layout = Must(Vessel(shape, {kIn, kOut}));
    EXPECT_THAT(layout.Names(), ElementsAre("pipe", "in", "out"));
    EXPECT_THAT(layout.Warnings(), IsEmpty());
    EXPECT_NEAR(layout.FluidVolume() / (0.04 * pi * 0.7), 1, 0.03);
    EXPECT_EQ(layout.Named("out").field, "bodies[0].openings[1]");
    EXPECT_EQ(layout.Named("out").boundary.outlet().pressure(), 3);
    for (const auto& [name, way] : {std::pair("in", -1), {"out", 1}}) {
      const Plane plane = *layout.Named(name).plane;
      EXPECT_LT(Norm(plane.center - middle - 0.35 * way * axis), 1e-6);
      EXPECT_LT(Norm(plane.normal - way * axis), 1e-6);
      EXPECT_NEAR(plane.area, 0.04 * pi, 3e-4);
      EXPECT_NEAR(layout.Area(name) / plane.area, 1, 0.2);
      layout.ForEachLink(name, [&](const CutLink& link, const Vec3& point) {
        ASSERT_NEAR(Dot(point - plane.center, axis), 0, 1e-6);
        ASSERT_LE(Norm(point - plane.center), 0.20001);
        ASSERT_LT(Norm(*link.normal + plane.normal), 1e-3);
      });
    }
    layout.ForEachLink("pipe", [&](const CutLink& link, const Vec3& point) {
      ASSERT_LT(Norm(Cross(point + 0.2 * *link.normal - middle, axis)), 5e-3);
    });
  }
}

TEST(Vessel, BricksWithNoFluidHaveNoSlot) {
  const LaidOut layout = Must(Vessel("box: {min: [0.1, 0.3, 0.5], max: [0.4, 0.45, 0.625]}", {}));
  EXPECT_EQ(layout.grid->slots(), 1 + 2);
  EXPECT_THAT(layout.Warnings(), IsEmpty());
}

TEST(Vessel, AnOpeningMustNameOneEnd) {
  const auto lists_ends = AllOf(FailsWith("at (0.196891, 0.325, 0.5), 0.4 m across"),
                                FailsWith("at (0.803109, 0.675, 0.5)"));
  EXPECT_THAT(Vessel(kTiltedTube, {"{name: a, near: [200, 300, 550], outlet: {}}"}),
              AllOf(FailsWith("openings[0].near"), FailsWith("near no end"), lists_ends));
  EXPECT_THAT(Vessel(kTiltedTube, {kIn, "{name: a, near: [0.2, 0.35, 0.5], outlet: {}}"}),
              AllOf(FailsWith("openings[1].near"), FailsWith("same end as \"in\""), lists_ends));
  EXPECT_THAT(Vessel("sphere: {center: [0.5, 0.5, 0.5], radius: 0.4}", {kOut}),
              FailsWith("no open or flat end"));
}

TEST(Vessel, AnUnlistedEndIsAWall) {
  const LaidOut layout = Must(Vessel(kTiltedTube, {kOut}));
  EXPECT_THAT(layout.Warnings(), ElementsAre("closed_end"));
  EXPECT_NEAR(layout.FluidVolume() / (0.04 * pi * 0.7), 1, 0.03);
}

TEST(Vessel, SettingsAreChecked) {
  EXPECT_THAT(Vessel(kTiltedTube, {kIn, kIn}), FailsWith("used twice"));
  EXPECT_THAT(Vessel(kTiltedTube, {"{name: x_min, near: [0, 0, 0], outlet: {}}"}),
              FailsWith("is a face"));
  EXPECT_THAT(Vessel(kTiltedTube, {"{name: a, near: [0, 0, 0]}"}), FailsWith("does nothing"));
  EXPECT_THAT(Vessel(kTiltedTube, {"{name: a, outlet: {}}"}), FailsWith("near: is missing"));
  const std::string ball = "sphere: {center: [0.5, 0.5, 0.5], radius: 0.2}";
  EXPECT_THAT(LayOut(Periodic() + "bodies: [{name: a, " + ball + ", openings: [" + kIn + "]}]"),
              FailsWith("add `fluid: inside`"));
  EXPECT_THAT(LayOut(Dry() + "bodies: [{name: a, fluid: inside, " + ball +
                     "}, {name: b, fluid: inside, " + ball + "}]"),
              FailsWith("only one vessel"));
}

constexpr char kStraightTube[] = "mesh: {file: tube.stl, translate: [0.5, 0.5, 0.5]}";

TEST(Vessel, MayEndInTheFacesOrBeyondThem) {
  for (const double length : {1., 1.5}) {
    const LaidOut duct = Must(
        Vessel(kStraightTube, {},
               absl::StrCat(Dry(), "boundaries: {x_min: ", kInlet, ", x_max: outlet}\n"), length));
    EXPECT_THAT(duct.Warnings(), IsEmpty());
    EXPECT_EQ(duct.CountLinks("x_min"), 9 * duct.grid->fluid_cells() / 16);

    const LaidOut ring = Must(Vessel(kStraightTube, {}, Periodic("x"), length));
    EXPECT_THAT(ring.Warnings(), IsEmpty());
    EXPECT_THAT(ring.grid->thin_links(), IsEmpty());
    ring.ForEachLink("pipe", [](const CutLink& link, const Vec3& /*point*/) {
      ASSERT_NEAR((*link.normal).x, 0, 1e-3);
    });
  }
  EXPECT_THAT(Vessel(kStraightTube, {}, Dry(), 1.5), FailsWith("x_min and x_max are missing"));
}

TEST(Vessel, AnOpeningInAFaceTakesItsPlace) {
  for (const std::string& domain : {Dry(), Duct("wall")}) {
    const LaidOut layout =
        Must(Vessel("box: {min: [0, 0, 0], max: [1, 1, 1]}",
                    {"{name: a, near: [0, 0.5, 0.5], inlet: {velocity: [1, 0, 0]}}",
                     "{name: b, near: [0.9, 0.2, 1], outlet: {}}"},
                    domain));
    EXPECT_EQ(layout.CountLinks("x_min"), 0);
    EXPECT_NEAR(layout.Area("a"), 1, 0.05);
    EXPECT_EQ(layout.Named("b").plane->normal, (Vec3{0, 0, 1}));
  }
}

TEST(Vessel, AFlatPartOfAClosedMeshCanBeAnOpening) {
  const Facets box = BoxMesh({{0.2, 0.2, 0.2}, {0.8, 0.8, 0.8}});
  std::string lid = AsciiStl({box.begin(), box.begin() + 2});
  const LaidOut layout =
      Must(LayOut(Dry() + "bodies: [{name: tank, fluid: inside, mesh: {file: a.stl}, "
                          "openings: [{name: drain, near: [0.2, 0.5, 0.5], outlet: {}}]}]",
                  {{"a.stl", lid.replace(6, 4, "lid") + AsciiStl({box.begin() + 2, box.end()})}}));
  EXPECT_THAT(layout.Names(), ElementsAre("tank", "tank/part", "drain"));
  EXPECT_NEAR(layout.Named("drain").plane->area, 0.36, 1e-9);
}

TEST(Vessel, IsOneMetreDeepInTwoDimensions) {
  for (const char* shape : {"box: {min: [0.15, 0.3], max: [0.85, 0.7]}",
                            "mesh: {file: tube.stl, translate: [0.5, 0.5]}"}) {
    const LaidOut layout = Must(Vessel(shape, {"{name: a, near: [0.1, 0.5], outlet: {}}"},
                                       "domain: {min: [0, 0], max: [1, 1], cell_size: 0.025}\n"));
    const Plane plane = *layout.Named("a").plane;
    EXPECT_NEAR(plane.area, 0.4, 1e-6) << shape;
    EXPECT_LT(Norm(plane.center - Vec3{0.15, 0.5, 0}), 1e-6) << shape;
    EXPECT_LT(Norm(plane.normal - Vec3{-1, 0, 0}), 1e-6) << shape;
    EXPECT_NEAR(layout.FluidVolume(), 0.28, 1e-9) << shape;
  }
}

TEST(Vessel, TheAortaHasThreeEndsAndIsInMillimetres) {
  const auto folder = OutsideData("meshes");
  if (!folder) GTEST_SKIP() << "CUMULO_OUTSIDE_DATA is not set";
  const auto lay_out = [&](const std::string& units) {
    return LayOut(
        "domain: {min: [0.204, 0.099, 0.011], max: [0.242, 0.181, 0.037], cell_size: 0.001}\n"
        "bodies: [{name: vessel, fluid: inside, mesh: {file: a.stl" +
            units +
            "}, openings: [\n"
            "  {name: aorta, near: [0.221, 0.178, 0.021], inlet: {velocity: [0, -1, 0]}},\n"
            "  {name: right, near: [0.210, 0.103, 0.031], outlet: {}},\n"
            "  {name: left, near: [0.235, 0.102, 0.029], outlet: {}}]}]",
        {{"a.stl", Contents(*folder / "aorta_open_ends.stl")}});
  };
  EXPECT_THAT(lay_out(""), AllOf(FailsWith("0.038 x 0.082"), FailsWith("`units: mm`")));
  const LaidOut layout = Must(lay_out(", units: mm"));
  EXPECT_THAT(layout.Warnings(), IsEmpty());
  EXPECT_NEAR(layout.FluidVolume(), 1.245e-5, 2e-7);
  for (const char* name : {"aorta", "right", "left"}) {
    EXPECT_NEAR(layout.Area(name) / layout.Named(name).plane->area, 1, 0.15) << name;
  }
  EXPECT_GT(layout.Named("aorta").plane->normal.y, 0.9);
}

}  // namespace
}  // namespace cumulo
