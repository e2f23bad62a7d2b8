#include "common/plan/output_plan.h"

#include "common/case/case_file.h"
#include "common/plan/plan.h"
#include "tests/support/status.h"

namespace cumulo {
namespace {

using testing::ElementsAre;

// 20 by 10 by 10 cells.
constexpr char kBox[] = R"(
domain: {min: [0, 0, 0], max: [2, 1, 1], cell_size: 0.1, periodic: [x, y, z]}
fluid: {density: 1, kinematic_viscosity: 0.001}
initial: {velocity: [1, 0, 0]}
time: {end: 1000}
)";

v1::Case WithOutput(const std::string& output) {
  return Must(CaseFile::Parse(kBox, "box.yaml", {"output=" + output})).spec();
}

View LastView(const std::string& output) {
  const v1::Case spec = WithOutput(output);
  const Lattice lattice = Must(MakeLattice(spec));
  return ViewOf(ListSeries(spec, lattice).back().cutout, lattice);
}

TEST(OutputPlan, ABoxHoldsTheCellsWhoseCentresLieInIt) {
  const View view =
      LastView("{boxes: [{name: a, min: [0.15, -1e30, 0.51], max: [0.45, 1e30, 0.52]}]}");
  EXPECT_THAT(view.box.first, ElementsAre(1, 0, 5));
  EXPECT_THAT(view.box.size, ElementsAre(4, 10, 1));
  EXPECT_THAT(view.flat, ElementsAre(false, false, false));
}

TEST(OutputPlan, ASliceIsTheNearestPlaneAndAStrideIsCentred) {
  const View view = LastView("{slices: [{name: a, y: 1, stride: 4}]}");
  EXPECT_THAT(view.box.first, ElementsAre(1, 9, 0));
  EXPECT_THAT(view.box.size, ElementsAre(5, 1, 3));
  EXPECT_THAT(view.flat, ElementsAre(false, true, false));
  EXPECT_EQ(LastView("{fields: {stride: 1e9}}").box.cells(), 1);
}

TEST(OutputPlan, TheVolumeCountsEveryFile) {
  const auto bytes = [](const std::string& output) {
    return Must(MakePlan(WithOutput(output))).output_bytes;
  };
  EXPECT_EQ(bytes("{}"), 17 * 2000);
  EXPECT_EQ(bytes("{fields: {every: 250, quantities: q_criterion, stride: 2}}"), 4 * 5 * 250);
  EXPECT_EQ(bytes("{fields: none, slices: [{name: a, x: 1, every: 100}]}"), 10 * 17 * 100);
  EXPECT_EQ(bytes("{fields: none, means: {phases: {period: 10}}}"), (45 + 8 * 17) * 2000);
}

TEST(OutputPlan, TooMuchOutputNamesTheLargestSeries) {
  EXPECT_THAT(
      MakePlan(WithOutput("{fields: {every: 0.2}, slices: [{name: a, x: 1, every: 0.06}]}")),
      FailsWith("output.slices[0].every: the output comes to 21667 fields"));
  EXPECT_THAT(MakePlan(WithOutput("{means: {phases: {period: 1e-3}}}")),
              FailsWith("less than the time step"));
}

}  // namespace
}  // namespace cumulo
