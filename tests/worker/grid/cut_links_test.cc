#include <numbers>
#include <random>

#include "tests/worker/geometry/meshes.h"
#include "tests/worker/grid/layouts.h"
#include "worker/grid/stencil.h"

namespace cumulo {
namespace {

using std::numbers::pi;
using testing::AllOf;
using testing::ElementsAre;
using testing::IsEmpty;

// A square in the plane x = 0.
Files Sheet(double half = 1) {
  const Vec3 a = {0, -half, -half}, b = {0, half, -half}, c = {0, half, half}, d = {0, -half, half};
  return {{"sheet.stl", AsciiStl({{a, b, c}, {a, c, d}})}};
}

std::string SheetAt(double x, double degrees) {
  return absl::StrFormat(
      "bodies: [{name: sheet, mesh: {file: sheet.stl, translate: [%g, 0.5, 0.5], "
      "rotate: [{axis: z, degrees: %g}]}}]",
      x, degrees);
}

TEST(CutLinks, ASheetPartsADuctAtAnyAngle) {
  for (const char* sides : {"wall", "slip", "outlet"}) {
    for (const double degrees : {0, 30, 45, 90}) {
      SCOPED_TRACE(testing::Message() << sides << degrees);
      const LaidOut layout = Must(LayOut(Duct("outlet", sides) + SheetAt(0.51, degrees), Sheet()));
      const int64_t low = layout.CountReached({0.01, 0.01, 0.5});
      EXPECT_NEAR(low, 2048, 140);
      EXPECT_EQ(low + layout.CountReached({0.99, 0.99, 0.5}), layout.grid->fluid_cells());
      EXPECT_THAT(layout.Warnings(), IsEmpty());
    }
  }
}

TEST(CutLinks, BothSidesOfASheetHaveTheirOwnFractionAndNormal) {
  const LaidOut layout = Must(LayOut(Duct("outlet") + SheetAt(0.51, 30), Sheet()));
  const Vec3 normal = {std::cos(pi / 6), std::sin(pi / 6), 0};
  layout.ForEachLink("sheet", [&](const CutLink& link, const Vec3& point) {
    if (!link.thin) return;
    ASSERT_NEAR(Dot(point - Vec3{0.51, 0.5, 0.5}, normal), 0, 1e-7);
    const double side = Dot(normal, Vec3::From(StepOf(link.direction))) > 0 ? -1 : 1;
    ASSERT_LT(Norm(*link.normal - side * normal), 1e-4);
  });
  EXPECT_NEAR(layout.Area("sheet"), 2 / normal.x, 0.1);
}

TEST(CutLinks, PrimitivesThinnerThanACellStopTheFlow) {
  for (const char* shape :
       {"box: {min: [0.5, -1, -1], max: [0.501, 2, 2]}",
        "cylinder: {center: [0.5, 0.5, 0.5], radius: 2, axis: [3, 1, 1], length: 0.0001}"}) {
    const LaidOut layout =
        Must(LayOut(Duct("outlet", "slip") + "bodies: [{name: plate, " + shape + "}]"));
    EXPECT_EQ(layout.CountReached({0.01, 0.5, 0.5}), 2048) << shape;
  }
}

TEST(CutLinks, ABodyMustFillACellOrCutALink) {
  const auto grain = [](const std::string& center) {
    return LayOut(Periodic() + "bodies: [{name: a, sphere: {radius: 0.001, center: " + center +
                  "}}]");
  };
  // Four diagonals cross in the corner of a cell.
  EXPECT_EQ(Must(grain("[0.5, 0.5, 0.5]")).CountLinks("a"), 8);
  EXPECT_THAT(grain("[0.5, 0.51, 0.52]"), FailsWith("`a` fills no cell and lies between no two"));
}

TEST(CutLinks, ASphereHasItsNormalsAndItsArea) {
  const LaidOut layout = Must(
      LayOut(Periodic() + "bodies: [{name: a, sphere: {center: [0.5, 0.5, 0.5], radius: 0.3}}]"));
  layout.ForEachLink("a", [](const CutLink& link, const Vec3& point) {
    ASSERT_LT(Norm(point - Vec3{0.5, 0.5, 0.5} - 0.3 * *link.normal), 1e-4);
  });
  EXPECT_NEAR(layout.Area("a") / (4 * pi * 0.09), 1, 0.03);
}

TEST(CutLinks, AreTheSameWhereverAPeriodicDomainIsCut) {
  const auto count = [](double shift) {
    const LaidOut layout = Must(LayOut(
        Periodic() + absl::StrFormat(
                         "bodies:\n- {name: a, sphere: {center: [%1$g, %1$g, %1$g], radius: 0.2}}\n"
                         "- {name: b, mesh: {file: sheet.stl, translate: [%1$g, %1$g, %1$g], "
                         "rotate: [{axis: [1, 2, 3], degrees: 50}]}}",
                         shift + 0.01),
        Sheet(0.3)));
    return std::array<int64_t, 3>{layout.grid->fluid_cells(), layout.CountLinks("a"),
                                  layout.CountLinks("b")};
  };
  EXPECT_EQ(count(0), count(0.5));
  EXPECT_EQ(count(0.875), count(0.5));
}

TEST(CutLinks, ASheetInAPeriodicFaceIsCutFromBothSides) {
  for (const double x : {0., 1., 0.99, 0.01}) {
    EXPECT_EQ(Must(LayOut(Periodic() + SheetAt(x, 0), Sheet())).CountLinks("sheet"), 2 * 9 * 256);
  }
}

// LayOut checks every link.
TEST(CutLinks, AreSoundWhereBodiesCrossFacesAndEachOther) {
  std::mt19937 random(1);
  const auto pick = [&](std::vector<std::string> words) { return words[random() % words.size()]; };
  // On a grid of quarter cells, so that surfaces meet centres, edges and faces.
  const auto place = [&] { return static_cast<double>(random() % 33) / 32; };
  for (int trial = 0; trial < 40; ++trial) {
    const bool periodic = trial % 2 == 0;
    const auto face = [&] { return pick({"wall", "slip", "outlet"}); };
    std::string yaml = absl::StrFormat(
        "domain: {min: [0, 0, 0], max: [1, 1, %s], cell_size: 0.125, periodic: [%s]}\n",
        pick({"1", "1.03", "0.96"}), periodic ? "x" : "");
    yaml += "boundaries:\n";
    for (int side = periodic ? 2 : 0; side < kFaces; ++side) {
      yaml += absl::StrFormat("  %s: %s\n", kFaceNames[side], face());
    }
    std::array<double, 9> at;
    std::ranges::generate(at, place);
    yaml += absl::StrFormat(
        "bodies:\n- {name: a, sphere: {center: [%g, %g, %g], radius: 0.25}}\n"
        "- {name: b, box: {min: [%g, %g, -1], max: [%g, 2, 2]}}\n"
        "- {name: c, mesh: {file: sheet.stl, translate: [%g, %g, %g], "
        "rotate: [{axis: [0, 1, %d], degrees: %d}]}}\n",
        at[0], at[1], at[2], 0.1 + 0.75 * at[3], 0.5 * at[4], 0.11 + 0.75 * at[3], at[5], at[6],
        at[7], trial % 3, 15 * (1 + trial % 5));
    SCOPED_TRACE(yaml);
    EXPECT_GT(Must(LayOut(yaml, Sheet(0.5))).CountLinks("c"), 0);
  }
}

TEST(CutLinks, ACubeIsTheSameInEveryForm) {
  // With faces between cell centres, on them, and on the edges of cells.
  for (const double low : {0.27, 0.28125, 0.25}) {
    const Facets cube = BoxMesh({{low, low, low}, {1 - low, 1 - low, 1 - low}});
    const Files files = {{"ascii.stl", AsciiStl(cube)}, {"binary.stl", BinaryStl(cube, "solid")}};
    const auto lay_out = [&](const std::string& shape) {
      return Must(
          LayOut(absl::StrFormat("%sbodies: [{name: cube, %s}]", Periodic(), shape), files));
    };
    const LaidOut box = lay_out(
        absl::StrFormat("box: {min: [%1$g, %1$g, %1$g], max: [%2$g, %2$g, %2$g]}", low, 1 - low));
    EXPECT_EQ(box.solids->cells(), 512);
    for (const auto& [name, bytes] : files) {
      const LaidOut mesh = lay_out(absl::StrFormat("mesh: {file: %s}", name));
      ASSERT_EQ(mesh.CountLinks("cube"), box.CountLinks("cube")) << name << low;
      for (const CutCell& cell : box.cut.cells) {
        for (const CutLink& link : box.cut.Of(cell)) {
          ASSERT_NEAR(mesh.cut.Find(cell.id, link.direction)->fraction, link.fraction, 1e-3);
        }
      }
    }
  }
}

TEST(CutLinks, ASheetWorksInTwoDimensions) {
  const LaidOut layout =
      Must(LayOut("domain: {min: [0, 0], max: [1, 1], cell_size: 0.0625}\n"
                  "boundaries: {x_min: outlet, x_max: outlet, y_min: slip, y_max: wall}\n" +
                      SheetAt(0.5, 30),
                  Sheet()));
  EXPECT_EQ(layout.CountReached({0.01, 0.5, 0}), 128);
  layout.ForEachLink("sheet", [](const CutLink& link, const Vec3& /*point*/) {
    ASSERT_NEAR(std::abs((*link.normal).y), 0.5, 1e-4);
  });
}

TEST(Stencil, DoesNotReachThroughASheet) {
  const LaidOut layout = Must(LayOut(Duct("outlet") + SheetAt(0.5, 30), Sheet()));
  const Vec3 middle = {0.5, 0.5, 0.5}, normal = {std::cos(pi / 6), std::sin(pi / 6), 0};
  std::mt19937 random(1);
  std::uniform_real_distribution<double> spread(-0.1, 0.1);
  for (int trial = 0; trial < 200; ++trial) {
    const Vec3 offset = {spread(random), spread(random), spread(random)};
    Vec3 found;
    for (const auto& [id, weight] : MakeStencil(*layout.grid, middle + offset)) {
      const Vec3 cell = layout.grid->lattice().Center(layout.grid->CellOf(id)) - middle;
      ASSERT_GT(Dot(cell, normal) * Dot(offset, normal), 0);
      found += weight * cell;
    }
    EXPECT_LT(Norm(found - offset), 1e-3);
  }
}

std::string Solid(const std::string& name, double x) {
  std::string text = AsciiStl(BoxMesh({{x, 0.3, 0.3}, {x + 0.2, 0.7, 0.7}}));
  return text.replace(0, text.find('\n'), "solid " + name);
}

absl::StatusOr<LaidOut> Car(const std::string& file, const std::string& bytes,
                            const std::string& settings = "") {
  return LayOut(Periodic() + "bodies: [{name: car, mesh: {file: " + file + settings + "}}]",
                {{file, bytes}});
}

TEST(Parts, TakeTheirOwnLinksUnderTheirOwnNames) {
  const LaidOut layout = Car("a.stl", Solid("Front Wing 2D1,5\r", 0.1) + Solid("", 0.6)).value();
  EXPECT_THAT(layout.Names(), ElementsAre("car", "car/Front Wing 2D1,5", "car/unnamed"));
  EXPECT_EQ(layout.CountLinks("car"), 0);
  EXPECT_GT(layout.CountLinks("car/unnamed"), 0);
  layout.ForEachLink("car/unnamed",
                     [](const CutLink& /*link*/, const Vec3& point) { ASSERT_GT(point.x, 0.59); });
  EXPECT_THAT(Must(Car("a.stl", Solid("only", 0.1))).Names(), ElementsAre("car"));
}

TEST(Parts, OfAnObjFileAreItsObjectsOrElseItsGroups) {
  const std::string points = "v .2 .2 .2\nv .8 .2 .2\nv .2 .8 .2\nv .2 .2 .8\n";
  EXPECT_THAT(
      Must(Car("a.obj", "o all\n" + points +
                            "g Side # a\nf 1 2 \\\n3\ng Top\nf 1 2 4\nf 1 3 4\ng Side\nf 2 3 4"))
          .Names(),
      ElementsAre("car", "car/Side", "car/Top"));
  EXPECT_THAT(
      Must(Car("a.obj", points + "o A\ng x\nf 1 2 3\no B\ng x\nf 1 2 4\nf 1 3 4\nf 2 3 4")).Names(),
      ElementsAre("car", "car/A", "car/B"));
}

TEST(Parts, CanBeSelected) {
  const std::string bytes = Solid("A", 0.1) + Solid("B", 0.4) + Solid("C", 0.7);
  const LaidOut layout = Must(Car("a.stl", bytes, ", parts: [C, A]"));
  EXPECT_THAT(layout.Names(), ElementsAre("car", "car/C", "car/A"));
  EXPECT_FALSE(layout.scene.shapes[0]->Contains({0.5, 0.5, 0.5}));
  EXPECT_EQ(layout.scene.facts[0].triangles, 24);
  EXPECT_THAT(Car("a.stl", bytes, ", parts: [A, b]"),
              AllOf(FailsWith("mesh.parts[1]"), FailsWith(R"(It has "A", "B" and "C")")));
  EXPECT_THAT(Car("a.stl", bytes, ", parts: [A, A]"), FailsWith("listed twice"));
}

TEST(Parts, AreNotReportedByTheHundred) {
  std::string bytes;
  for (int i = 0; i < 40; ++i) bytes += Solid("screw" + std::to_string(i), 0.1 + 0.01 * i);
  const LaidOut layout = Must(Car("a.stl", bytes));
  EXPECT_THAT(layout.Names(), ElementsAre("car"));
  EXPECT_THAT(layout.Warnings(), ElementsAre("many_parts"));
}

}  // namespace
}  // namespace cumulo
