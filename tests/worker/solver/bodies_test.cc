#include <absl/strings/str_cat.h>

#include <numbers>

#include "tests/worker/geometry/meshes.h"
#include "tests/worker/solver/harness.h"
#include "worker/solver/simulation.h"

namespace cumulo {
namespace {

class Bodies : public DeviceTest {
 protected:
  // The first body is a mesh with these contents.
  Outcome RunMesh(const std::string& yaml, const std::string& bytes,
                  const Settings& settings = {}) {
    const TestFolder inputs, results;
    const std::string digest(64, '0');
    v1::Case spec = ParseCase(yaml, settings);
    spec.mutable_bodies(0)->mutable_mesh()->set_digest(digest);
    const InputFiles files = {{digest, inputs.Write("mesh", bytes)}};
    return Must(Complete(*Must(Simulation::Create(device(), {spec, files, results.path()}))));
  }
};

constexpr char kPeriodicBox[] = R"(
domain: {min: [0, 0, 0], max: [1, 1, 1], cell_size: 0.0625, periodic: [x, y, z]}
fluid: {density: 2, kinematic_viscosity: 1}
acceleration: [0.01, 0, 0]
time: {end: 0.8, average_from: 0.7}
output: {fields: none}
)";

TEST_P(Bodies, ASlitHasItsPermeability) {
  const v1::Summary summary =
      Run(kPeriodicBox, {"bodies=[{name: slab, box: {min: [0, 0, 0], max: [1, 0.25, 1]}}]"})
          .summary;
  EXPECT_EQ(summary.porosity(), 0.75);
  EXPECT_NEAR(summary.permeability() / (0.75 * 0.75 * 0.75 / 12), 1, 0.02);
}

TEST_P(Bodies, PartsAddUpToTheirBodyAndCountOnceInTheTotal) {
  std::string first = AsciiStl(BoxMesh({{0.1, 0.1, 0.1}, {0.4, 0.6, 0.6}}));
  const std::string both =
      first.replace(6, 4, "big") + AsciiStl(BoxMesh({{0.6, 0.1, 0.1}, {0.8, 0.3, 0.3}}));
  const std::string car = "{name: car, mesh: {file: a.stl}}";
  const std::string ball = "{name: ball, sphere: {center: [0.5, 0.8, 0.8], radius: 0.15}}";
  for (const std::string& bodies : {car, absl::StrCat(car, ", ", ball)}) {
    const Outcome outcome = RunMesh(kPeriodicBox, both, {absl::StrCat("bodies=[", bodies, "]")});
    const auto force = [&](const char* name) { return outcome.Body(name).force_x().mean(); };
    EXPECT_GT(force("car/big"), force("car/part"));
    EXPECT_NEAR(force("car/big") + force("car/part"), force("car"), 1e-9);
    // The bodies bear the whole force on the fluid.
    EXPECT_NEAR(force("total") / (0.02 * outcome.summary.porosity()), 1, 0.01);
    EXPECT_FALSE(outcome.Body("car/big").has_volume());
  }
}

TEST_P(Bodies, NothingFlowsThroughASheet) {
  const Vec3 a = {0, -1, -1}, b = {0, 1, -1}, c = {0, 1, 1}, d = {0, -1, 1};
  for (const int degrees : {0, 30, 90}) {
    // The duct runs across the sheet: along y once that is turned by a right angle.
    const bool turned = degrees == 90;
    const Outcome outcome =
        RunMesh(absl::StrFormat(R"(
domain: {min: [0, 0, 0], max: [1, 1, 0.25], cell_size: 0.0625}
fluid: {density: 1, kinematic_viscosity: 0.05}
boundaries: {%1$s_min: {outlet: {pressure: 0.01}}, %1$s_max: outlet, %2$s_min: wall, %2$s_max: slip,
             z_min: wall, z_max: slip}
bodies:
  - name: sheet
    mesh: {file: a.stl, units: m, rotate: [{axis: z, degrees: %3$d}], translate: [0.51, 0.51, 0]}
time: {end: 20}
output: {fields: none})",
                                turned ? "y" : "x", turned ? "x" : "y", degrees),
                AsciiStl({{a, b, c}, {a, c, d}}));
    // The open duct carries 1e-3 m^3/s.
    EXPECT_NEAR(outcome.Face(turned ? "y_max" : "x_max").flow_rate().mean(), 0, 1e-6) << degrees;
    const v1::BodySummary& sheet = outcome.Body("sheet");
    EXPECT_NEAR((turned ? sheet.force_y() : sheet.force_x()).mean(), 0.0025, 2e-4) << degrees;
  }
}

TEST_P(Bodies, OpeningsAreReportedAndDryFacesAreNot) {
  const Outcome outcome = Run(R"(
domain: {min: [0, 0, 0], max: [1, 1, 0.5], cell_size: 0.04}
fluid: {density: 1, kinematic_viscosity: 0.05}
bodies:
  - name: pipe
    cylinder: {center: [0.5, 0.5, 0.25], radius: 0.2, length: 0.7, axis: [2, 1, 0]}
    fluid: inside
    openings:
      - {name: in, near: [0.2, 0.3, 0.25], inlet: {flow_rate: 0.01}}
      - {name: out, near: [0.8, 0.7, 0.25], outlet: {}}
time: {end: 5}
output: {fields: none})");
  EXPECT_EQ(outcome.summary.boundaries_size(), 2);
  EXPECT_NEAR(outcome.Face("in").flow_rate().mean(), -0.01, 5e-5);
  EXPECT_NEAR(outcome.Face("out").flow_rate().mean(), 0.01, 5e-5);
  ASSERT_EQ(outcome.Body("pipe").open_ends_size(), 2);
  EXPECT_NEAR(outcome.Body("pipe").open_ends(0).area(), 0.04 * std::numbers::pi, 1e-5);
  EXPECT_FALSE(outcome.summary.has_porosity());
}

CUMULO_ON_CPU_AND_GPU(Bodies);

}  // namespace
}  // namespace cumulo
