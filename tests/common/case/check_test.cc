#include "common/case/check.h"

#include <absl/strings/str_split.h>
#include <gtest/gtest.h>

#include <cmath>
#include <functional>

#include "tests/common/case/cases.h"

namespace cumulo {
namespace {

constexpr char kPeriodic[] = "domain.periodic=[x, y]; boundaries=null; ";
constexpr char kMesh[] = "bodies[0].mesh.file=a.stl; bodies[0].mesh.";

// `settings` are overrides between semicolons.
absl::Status Check(const std::string& settings) {
  return ChannelWith(absl::StrSplit(settings, ';')).status();
}

TEST(CheckCase, AcceptsValuesAtTheirLimits) {
  const std::vector<std::string> cases = {
      "solver.mach=0.3; time.average_from=0",
      "probes[0].point=[2, 0.5]",
      "probes[0].name=post",
      "reference={drag_direction: [1, 1], lift_direction: [-2, 2, 0], pressure: -5}",
      "bodies[0].surface.wall.velocity=[-y, x]",
      std::string(kPeriodic) + "domain.cell_size=0.010000005",
      std::string(kMesh) + "translate=[0, 0, 1]",
      std::string(kMesh) + "digest=" + std::string(64, 'a'),
      "domain={min: [0, 0, 0], max: [1, 1, 1], cell_size: 0.3}; bodies=[]; probes=[];" +
          std::string("boundaries.x_min=wall; boundaries.z_min=slip; boundaries.z_max=slip")};
  for (const std::string& settings : cases) EXPECT_EQ(Check(settings), absl::OkStatus());
}

TEST(CheckCase, RefusesBadDomainsAndFaces) {
  const std::string periodic = kPeriodic;
  const std::vector<Refusal> refusals = {
      {"domain=null", "domain: is missing"},
      {"domain.min=[0]", "domain.min: needs two numbers"},
      {"domain.max=[1, 1, 1]", "domain.max: needs 2 numbers"},
      {"domain.max[1]=0", "domain.max: must be above min along y"},
      {"domain.cell_size=null", "domain.cell_size: is missing"},
      {"domain.cell_size=0", "domain.cell_size: must be above zero"},
      {"domain.periodic=[z]", "a 2D case has no z"},
      {"domain.periodic=[x, x]", "x is listed twice"},
      {"domain.periodic=[y]", "boundaries.y_min: y is periodic"},
      {periodic + "domain.cell_size=0.01000002", "use cell_size: 0.01"},
      {periodic + "domain.cell_size=0.03", "use cell_size: 0.0294117647"},
      {periodic + "domain.max=[pi, 1]; domain.cell_size=0.1", "make that length 3.1 m"},
      {"boundaries={x_min: outlet}", "x_max, y_min and y_max are missing"},
      {"boundaries.y_min={}", "y_min is missing"},
      {"boundaries.z_max=wall", "a 2D case has no z faces"},
      {"boundaries.x_min=inlet", "inlet.velocity: is missing"},
      {"boundaries.y_min.wall.velocity=[1]", "wall.velocity: needs 2 numbers"}};
  for (const auto& [settings, message] : refusals) EXPECT_THAT(Check(settings), FailsWith(message));
  EXPECT_EQ(Check(periodic + "domain.cell_size=0.0294117647"), absl::OkStatus());
}

TEST(CheckCase, RefusesBadBodies) {
  const std::string mesh = kMesh;
  const std::vector<Refusal> refusals = {
      {"bodies[0].name=null", "bodies[0].name: is missing"},
      {"bodies[0].name=total", "reserved"},
      {"bodies[0].name=x_min", "is a face"},
      {"bodies[1].name=post", "bodies[1].name: \"post\" is used twice"},
      {"bodies[0]={name: a}", "has no shape"},
      {"bodies[0].sphere.center=[0, 0]", "sphere.radius: is missing"},
      {"bodies[0].cylinder.axis=[0, 0, 0]", "must point somewhere"},
      {"bodies[0].cylinder.length=0", "length: must be above zero"},
      {"bodies[0].box={min: [0, 1], max: [1, 0]}", "box.max: must be above min along y"},
      {"bodies[0].mesh={}", "mesh.file: is missing"},
      {mesh + "file=car.step", "must end in .stl, .obj or .ply"},
      {mesh + "digest=../" + std::string(61, 'a'), "64 lower-case hex digits"},
      {mesh + "scale=-1", "scale: must be above zero"},
      {mesh + "rotate[0].axis=z", "rotate[0].degrees: is missing"},
      {mesh + "rotate[0].degrees=5", "rotate[0].axis: is missing"},
      {mesh + "translate=[1]", "translate: needs 2 numbers"}};
  for (const auto& [settings, message] : refusals) EXPECT_THAT(Check(settings), FailsWith(message));
}

TEST(CheckCase, RefusesOtherBadSettings) {
  const std::vector<Refusal> refusals = {
      {"fluid.density=null", "fluid.density: is missing"},
      {"fluid={density: 1}", "or dynamic_viscosity"},
      {"fluid.dynamic_viscosity=0", "dynamic_viscosity: must be above zero"},
      {"reference.area=0", "reference.area: must be above zero"},
      {"reference.lift_direction=z", "x-y plane"},
      {"reference={drag_direction: x, lift_direction: [1, 1]}", "perpendicular"},
      {"reference.moment_center=[0, 0, 0]", "needs 2 numbers"},
      {"initial.velocity=[1, 0, 0]", "initial.velocity: needs 2 numbers"},
      {"acceleration=[1]", "acceleration: needs 2 numbers"},
      {"time.average_from=40", "before time.end"},
      {"time.average_from=-1", "at least 0"},
      {"solver.mach=0", "above 0 and at most 0.3"},
      {"solver.mach=0.31", "above 0 and at most 0.3"},
      {"probes[0].point=[1, 0.6]", "outside the domain: y is 0.6"},
      {"probes[0].name=''", "probes[0].name: is missing"},
      {"probes[1]={name: front, point: [0, 0]}", "used twice"},
      {"output.fields.every=0", "every: must be above zero"},
      {"output.fields.stride=2", "none cannot be given together with"},
      {"output.fields={stride: 0}", "stride: must be above zero"},
      {"output.fields={stride: 1.5}", "expected a whole number"},
      {"output.fields={quantities: [vorticity, vorticity]}", "quantities[1]: is listed twice"},
      {"output.fields={quantities: vorticty}", "did you mean vorticity?"},
      {"output.fields={box: {min: [3, 0], max: [4, 1]}}", "box.min: is outside the domain"},
      {"output.boxes=[{name: a, min: [1, 0], max: [0, 1]}]", "must not be below min along x"},
      {"output.slices=[{name: a}]", "has no position"},
      {"output.slices=[{name: a, z: 0}]", "a 2D case has no z"},
      {"output.slices=[{name: a, x: -1}]", "slices[0].x: is outside the domain"},
      {"output.slices=[{x: 1}]", "name: is missing"},
      {"output.slices=[{name: a/b, x: 1}]", "names a file"},
      {"output.slices=[{name: a, x: 1}, {name: A, x: 2}]", "used twice"},
      {"output.means.every_steps=0", "every_steps: must be above zero"},
      {"output.means.uncertainty=maybe", "expected true or false"},
      {"output.means.speed_percentiles=[101]", "from 0 to 100"},
      {"output.means.phases.count=4", "period: is missing"},
      {"output.means.phases={period: 1, count: 0}", "count: must be from 1"},
      {"output.means.phases.period=1; time.stop_when_steady=1e-4", "keep one"},
      {"parameters.t=1", "already has a meaning"},
      {"parameters.sin=1", "already has a meaning"},
      {"parameters.a-b=1", "letters, digits and underscores"}};
  for (const auto& [settings, message] : refusals) EXPECT_THAT(Check(settings), FailsWith(message));
}

TEST(CheckCase, RefusesWhatOnlyAnApiClientCanSend) {
  using Case = v1::Case;
  const std::vector<std::pair<std::function<void(Case&)>, std::string>> faults = {
      {[](Case& c) { c.Clear(); }, "domain"},
      {[](Case& c) { c.mutable_domain()->set_min(1, NAN); }, "domain.min[1]"},
      {[](Case& c) { c.mutable_time()->set_end(INFINITY); }, "time.end"},
      {[](Case& c) { (*c.mutable_parameters())["u"] = NAN; }, "parameters.u"},
      {[](Case& c) { (*c.mutable_parameters())["x"] = 1; }, "parameters.x"},
      {[](Case& c) { c.mutable_domain()->add_periodic(v1::Axis{}); }, "domain.periodic[0]"},
      {[](Case& c) { c.mutable_solver()->MergeFromString("\x08\x63"); }, "solver.collision"},
      {[](Case& c) { c.mutable_fluid()->MergeFromString("\x78\x01"); }, "fluid"},
      {[](Case& c) { c.MergeFromString("\xf8\x07\x01"); }, "case"},
      {[](Case& c) { c.mutable_initial()->add_velocity(); }, "initial.velocity[0]"},
      {[](Case& c) { c.mutable_initial()->mutable_pressure()->set_bool_value(true); },
       "initial.pressure"},
      {[](Case& c) { c.mutable_initial()->mutable_pressure()->mutable_list_value(); },
       "initial.pressure"},
      {[](Case& c) { c.set_name("a\x1b[2J"); }, "name"},
      {[](Case& c) { c.set_name(std::string(5000, 'a')); }, "name"},
      {[](Case& c) { c.mutable_bodies(0)->set_name("total "); }, "bodies[0].name"}};
  for (const auto& [damage, field] : faults) {
    Case spec = Channel();
    damage(spec);
    EXPECT_EQ(FieldOf(CheckCase(spec)), field);
  }
}

}  // namespace
}  // namespace cumulo
