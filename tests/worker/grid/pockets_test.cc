#include <absl/strings/str_format.h>

#include <random>

#include "tests/worker/grid/layouts.h"
#include "worker/grid/regions.h"

namespace cumulo {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

// A plate of no thickness to speak of, across the domain.
std::string Plate(const std::string& name, int axis, double place, const std::string& more = "") {
  Bounds box = {{-1, -1, -1}, {2, 2, 2}};
  box.min[axis] = place;
  box.max[axis] = place + 1e-4;
  return absl::StrFormat("- {name: %s, box: {min: [%g, %g, %g], max: [%g, %g, %g]}%s}\n", name,
                         box.min.x, box.min.y, box.min.z, box.max.x, box.max.y, box.max.z, more);
}

TEST(Pockets, AreDroppedAndCountInTheirBody) {
  const LaidOut layout =
      Must(LayOut(Duct("outlet") + "bodies:\n" + Plate("a", 0, 0.25) + Plate("b", 0, 0.5)));
  EXPECT_EQ(layout.grid->fluid_cells(), 3072);
  EXPECT_EQ(layout.solids->cells_of(0), 1024);
  EXPECT_THAT(layout.grid->thin_links(), IsEmpty());
  EXPECT_THAT(layout.Warnings(), IsEmpty());
}

TEST(Pockets, AreKeptIfAWallMovesThem) {
  const std::string belt = Plate("b", 0, 0.5, ", surface: {wall: {velocity: [0, 1, 0]}}");
  EXPECT_EQ(Must(LayOut(Duct("outlet") + "bodies:\n" + Plate("a", 0, 0.25) + belt)).FluidVolume(),
            1);
}

TEST(Pockets, TheLargestIsKeptAndOnlyItsFacesAreWet) {
  const std::string walls =
      "boundaries: {x_max: wall, y_min: wall, y_max: wall, z_min: wall, z_max: wall}\nbodies:\n";
  EXPECT_EQ(Must(LayOut(Dry() + walls + Plate("a", 0, 0.25))).FluidVolume(), 0.75);
  EXPECT_THAT(LayOut(Dry() + walls + Plate("a", 0, 0.75)), FailsWith("x_min is missing"));
}

TEST(Pockets, ChannelsSideBySideAreAllKept) {
  for (const std::string& domain : {Duct(kInlet), Periodic()}) {
    const LaidOut layout =
        Must(LayOut(domain + "bodies:\n" + Plate("a", 1, 0.25) + Plate("b", 1, 0.375)));
    EXPECT_EQ(layout.FluidVolume(), 1);
  }
}

TEST(Pockets, OneAcrossAPeriodicFaceLeadsNowhere) {
  std::string bodies = "bodies:\n";
  for (int axis = 0; axis < 3; ++axis) {
    bodies += Plate(absl::StrFormat("low%d", axis), axis, 0.125) +
              Plate(absl::StrFormat("high%d", axis), axis, 0.875);
  }
  EXPECT_EQ(Must(LayOut(Periodic() + bodies)).grid->fluid_cells(), 12 * 12 * 12);
}

TEST(Pockets, AnInletNeedsAWayOut) {
  EXPECT_THAT(LayOut(Duct(kInlet) + "bodies:\n" + Plate("a", 0, 0.75)),
              FailsWith("block the whole section that the inlet x_min feeds"));
  EXPECT_THAT(LayOut(Duct(kInlet) + "bodies:\n" + Plate("a", 0, 0.01)), FailsWith("inlet x_min"));
  const LaidOut layout = Must(LayOut(Duct(kInlet) + "bodies:\n" + Plate("a", 1, 0.25) +
                                     "- {name: b, box: {min: [0.5, 0.25, -1], max: [2, 2, 2]}}"));
  EXPECT_EQ(layout.FluidVolume(), 0.25);
  EXPECT_THAT(layout.Warnings(), ElementsAre("dead_end"));
}

TEST(Regions, AgreeWithASearchCellByCell) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> spread(0, 1);
  for (int trial = 0; trial < 6; ++trial) {
    // Moving walls keep every region.
    std::string yaml = (trial % 2 == 0 ? Periodic() : Duct("outlet")) + "bodies:\n";
    for (int i = 0; i < 12; ++i) {
      std::array<double, 6> v;
      std::ranges::generate(v, [&] { return spread(random); });
      yaml += absl::StrFormat(
          "- {name: d%d, cylinder: {center: [%g, %g, %g], axis: [%g, %g, %g], radius: 0.49, "
          "length: %g}, surface: {wall: {velocity: [1, 0, 0]}}}\n",
          i, v[0], v[1], v[2], v[3] - 0.5, v[4] - 0.5, v[5] - 0.5, i % 3 == 0 ? 0.1 : 1e-4);
    }
    const LaidOut layout = Must(LayOut(yaml));
    const Regions regions(*layout.grid, *layout.solids);
    EXPECT_GT(regions.all().size(), 1);
    std::vector<bool> seen(regions.all().size());
    for (const CutCell& cell : layout.cut.cells) {
      const uint32_t region = regions.Of(cell.at);
      if (seen[region]) continue;
      seen[region] = true;
      EXPECT_EQ(regions.all()[region].cells,
                layout.CountReached(layout.grid->lattice().Center(cell.at)));
    }
  }
}

}  // namespace
}  // namespace cumulo
