#include "common/plan/particle_plan.h"

#include "tests/common/case/cases.h"

namespace cumulo {
namespace {

TEST(Particles, BadGroupsAreRefused) {
  const std::string heavy = "inlet: x_min, diameter: 1e-5, density: 1000, ";
  const Refusal refusals[] = {
      {"count: 5", "particles[0]: has no source"},
      {"inlet: x_min, points: [[1, 0.2]]", "has several sources"},
      {"points: [[1, 0.2, 0]]", "points[0]: needs 2 numbers"},
      {"points: [[3, 0.2]]", "points[0]: is outside the domain"},
      {"points: [[1, 0.2]], seed: 3", "seed: changes nothing"},
      {"box: {min: [1, 0.3], max: [1, 0.2]}", "box.max: must not be below min along y"},
      {"inlet: x_min, count: 0", "count: must be above zero"},
      {"inlet: x_min, count: 1, rate: 1", "cannot be given together"},
      {"inlet: x_min, start: 40", "start: must be before time.end"},
      {"inlet: x_min, stop: 3", "stop: needs a rate"},
      {"inlet: x_min, rate: 1, start: 3, stop: 3", "stop: must be after the start"},
      {"inlet: x_min, every_steps: 0", "every_steps: must be from 1"},
      {"inlet: x_min, walls: deposit", "walls: means nothing to tracers"},
      {"inlet: x_min, gravity: [0, -9.81]", "gravity: means nothing to tracers"},
      {"inlet: x_min, diameter: 1e-5", "density: is missing"},
      {heavy + "velocity: [1]", "velocity: needs 2 numbers"},
      {heavy + "restitution: 0.5", "restitution: needs particles that bounce"},
      {heavy + "walls: bounce, restitution: 1.5", "must be from 0 to 1"}};
  for (const auto& [group, fault] : refusals) {
    EXPECT_THAT(ChannelWith({"particles=[{name: a, " + group + "}]"}), FailsWith(fault));
  }
  EXPECT_THAT(ChannelWith({"particles=[{name: ../a, inlet: x_min}]"}), FailsWith("names a file"));
  EXPECT_THAT(ChannelWith({"particles=[{name: a, inlet: x_min}, {name: A, inlet: x_min}]"}),
              FailsWith("is used twice"));
  EXPECT_THAT(ChannelWith({"output.particles.every=1"}), FailsWith("the case has no particles"));
}

TEST(Particles, GravityCannotTurnWithAFrame) {
  constexpr char kTank[] = R"yaml(
domain: {min: [-1, -1], max: [1, 1], cell_size: 0.1}
fluid: {density: 1, kinematic_viscosity: 0.5}
rotating_frame: {rpm: 1}
bodies: [{name: tank, cylinder: {center: [0, 0], radius: 0.95}, fluid: inside}]
particles: [{name: a, points: [[0.5, 0]], diameter: 1e-3, density: 2}]
time: {end: 2}
)yaml";
  EXPECT_THAT(CaseFile::Parse(kTank, "case.yaml", {}), FailsWith("gravity: would turn"));
  Must(CaseFile::Parse(kTank, "case.yaml", {"particles[0].gravity=[0, 0]"}));
}

TEST(Particles, TheirNumberAndTheirFilesAreLimited) {
  const std::string stream = "particles=[{name: a, inlet: x_min, rate: 1e7}]";
  EXPECT_THAT(MakePlan(Channel({stream})), FailsWith("particles: they come to 4e+08"));
  EXPECT_EQ(CountParticles(Channel({stream, "particles[0].stop=0.3"})), 3e6);
  EXPECT_THAT(MakePlan(Channel({stream, "particles[0].stop=10", "output.particles.every=0.01"})),
              FailsWith("output.particles.every: the output comes to"));
  EXPECT_EQ(Must(MakePlan(Channel({stream, "particles[0].stop=10", "output.particles=none"})))
                .output_bytes,
            0);
}

}  // namespace
}  // namespace cumulo
