#include "common/plan/plan.h"

#include "common/case/case_file.h"
#include "tests/support/status.h"

namespace cumulo {
namespace {

using testing::ElementsAre;
using testing::Property;

constexpr char kDuct[] = R"(
domain: {min: [0, 0], max: [2, 1], cell_size: 0.01}
fluid: {density: 1.2, kinematic_viscosity: 1.5e-5}
boundaries: {x_min: {inlet: {velocity: [10, 0]}}, x_max: outlet, y_min: wall, y_max: wall}
time: {end: 1}
)";

absl::StatusOr<Plan> PlanDuct(const std::vector<std::string>& settings = {},
                              const GeometryHints& hints = {}) {
  return MakePlan(Must(CaseFile::Parse(kDuct, "duct.yaml", settings)).spec(), hints);
}

TEST(PlanTest, TheStepsEndAtTheEndTimeWithinTheMachCap) {
  const Plan plan = Must(PlanDuct());
  EXPECT_DOUBLE_EQ(plan.steps * plan.units.time, 1);
  EXPECT_NEAR(plan.mach(), 0.0985, 0.0015);
  EXPECT_NEAR(plan.timing.expected_speed * plan.units.velocity(), 10, 1e-9);
  EXPECT_NEAR(Must(PlanDuct({"solver.mach=0.02"})).mach(), 0.0197, 0.0003);
}

TEST(PlanTest, ItsOwnMachNumberGivesTheSameSteps) {
  for (int i = 1; i < 200; ++i) {
    v1::Case spec = Must(CaseFile::Parse(kDuct, "duct.yaml")).spec();
    spec.mutable_time()->set_end(1e-4 * i * i * i / 7);
    const Plan plan = Must(MakePlan(spec));
    spec.mutable_solver()->set_mach(plan.mach());
    EXPECT_EQ(Must(MakePlan(spec)).steps, plan.steps);
  }
}

TEST(PlanTest, CreepingFlowHoldsTheLatticeViscosityDown) {
  const Plan plan = Must(PlanDuct({"fluid.kinematic_viscosity=1000", "time.end=1e-4"}));
  EXPECT_NEAR(plan.viscosity, 0.0985, 0.0015);
  EXPECT_LT(plan.mach(), 0.01);
}

TEST(PlanTest, AllowsForNarrowingsMovingBodiesAndPressure) {
  const auto speed = [](const absl::StatusOr<Plan>& plan) {
    return Must(plan).timing.expected_speed * plan->units.velocity();
  };
  GeometryHints narrow;
  narrow.narrowest.x = 0.1;
  EXPECT_NEAR(speed(PlanDuct({}, narrow)), 100, 1e-6);
  GeometryHints spinning;
  spinning.surface_speed = 30;
  EXPECT_NEAR(speed(PlanDuct({}, spinning)), 30, 1e-6);
  EXPECT_GT(speed(PlanDuct({"boundaries.x_min={outlet: {pressure: 480}}"})), 20);
}

TEST(PlanTest, TheReferenceSpeedIsTheInletsMean) {
  EXPECT_NEAR(
      *Must(PlanDuct({"boundaries.x_min.inlet.velocity=[6 * y * (1 - y), 0]"})).drivers.inlet_speed,
      1, 1e-12);
}

TEST(PlanTest, FacesKeepTheirPlaceOnALatticeThatDoesNotFit) {
  const Lattice even = Must(PlanDuct({"domain.max=[2.003, 1.004]"})).lattice;
  EXPECT_THAT(even.size, ElementsAre(200, 100, 1));
  EXPECT_NEAR(even.face_distance[0], 0.5, 1e-9);
  EXPECT_NEAR(even.face_distance[1], 0.8, 1e-9);
  EXPECT_NEAR(even.face_distance[2], 0.7, 1e-9);
  EXPECT_NEAR(even.Center({0, 0, 0}).y, 0.007, 1e-12);
  const Lattice slipping =
      Must(PlanDuct({"domain.max=[2, 1.004]", "boundaries.y_max=slip"})).lattice;
  EXPECT_NEAR(slipping.face_distance[2], 0.9, 1e-9);
  EXPECT_NEAR(slipping.face_distance[3], 0.5, 1e-9);
}

TEST(PlanTest, WarnsOfHighSpeedsAndMovedFaces) {
  EXPECT_THAT(Must(PlanDuct()).warnings, ElementsAre());
  EXPECT_THAT(Must(PlanDuct({"boundaries.x_min.inlet.velocity=[154, 0]"})).warnings,
              ElementsAre(Property(&v1::Warning::message, testing::HasSubstr("low Mach"))));
  EXPECT_THAT(
      Must(PlanDuct({"domain.max=[2, 1.004]", "boundaries.y_min=slip", "boundaries.y_max=slip"}))
          .warnings,
      ElementsAre(Property(&v1::Warning::code, "slip_faces_moved")));
}

TEST(PlanTest, RefusesWhatCannotRun) {
  EXPECT_THAT(PlanDuct({"boundaries.x_max={inlet: {velocity: [9, 0]}}"}),
              FailsWith("a net 1 m^3/s"));
  EXPECT_THAT(PlanDuct({"boundaries.y_max.wall.velocity=[0, 1]"}), FailsWith("can only slide"));
  EXPECT_THAT(PlanDuct({"boundaries.x_min.inlet.velocity=[sqrt(y - 0.5), 0]"}),
              FailsWith("no finite value"));
  EXPECT_THAT(PlanDuct({"domain.cell_size=5e-8"}), FailsWith("domain.cell_size: 5e-08 m gives"));
  EXPECT_THAT(PlanDuct({"domain.cell_size=5"}), FailsWith("domain.cell_size"));
  EXPECT_THAT(PlanDuct({"time.end=1e9"}), FailsWith("time.end"));
}

}  // namespace
}  // namespace cumulo
