#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <cstring>
#include <numbers>

#include "common/case/case_file.h"
#include "tests/support/csv_table.h"
#include "tests/support/files.h"
#include "tests/worker/solver/harness.h"

namespace cumulo {
namespace {

using testing::DoubleNear;
using testing::Each;
using testing::HasSubstr;

constexpr double kPi = std::numbers::pi;

// Poiseuille flow, with a top speed of 1 and a pressure that falls by 0.8 Pa/m.
constexpr char kGaugedChannel[] = R"yaml(
domain: {min: [0, 0], max: [2, 1], cell_size: 0.05}
fluid: {density: 2, kinematic_viscosity: 0.05}
boundaries:
  x_min: {inlet: {velocity: ["4 * y * (1 - y)", 0]}}
  x_max: {outlet: {pressure: 3}}
  y_min: wall
  y_max: wall
initial: {velocity: ["4 * y * (1 - y)", 0], pressure: solve}
time: {end: 6, average_from: 5}
)yaml";

// A shear wave that is carried through a whole period in the window, and hardly decays.
constexpr char kGaugedWave[] = R"yaml(
domain: {min: [0, 0, 0], max: [1, 0.4, 0.2], cell_size: 0.025, periodic: [x, y, z]}
fluid: {density: 1, kinematic_viscosity: 1e-5}
initial: {velocity: [1, "0.3 + 0.2 * sin(2*pi*x)", "-0.1 * sin(2*pi*x)"]}
time: {end: 1, average_from: 0}
)yaml";

// A mesh with a digest that no other has.
std::string MeshBody(const std::string& name, const std::string& more = "") {
  return absl::StrFormat("bodies=[{name: %s, mesh: {file: a.obj, digest: %s%s}}]", name,
                         std::string(64, 'a'), more);
}

// The arrays of a .vtp file.
class PolyData {
 public:
  explicit PolyData(std::string bytes) : bytes_(std::move(bytes)) {}

  template <class T = float>
  std::vector<T> Array(const std::string& name) const {
    const size_t offset = bytes_.find("offset=\"", bytes_.find("Name=\"" + name + "\"")) + 8;
    const char* at = &bytes_.at(bytes_.find("\n_") + 2 + std::stoul(bytes_.substr(offset, 20)));
    uint64_t size = 0;
    std::memcpy(&size, at, sizeof size);
    std::vector<T> values(size / sizeof(T));
    std::memcpy(values.data(), at + sizeof size, size);
    return values;
  }

  struct Facet {
    Vec3 center, area, shear;
    double pressure;
  };

  std::vector<Facet> Facets() const {
    const auto points = Array<Vec3>("points");
    const auto corners = Array<int>("connectivity");
    const auto shear = Array("wall_shear_stress"), pressure = Array("pressure");
    std::vector<Facet> facets;
    int first = 0;
    for (const int end : Array<int>("offsets")) {
      const auto corner = [&](int i) { return points[corners[first + i]]; };
      Facet facet = {
          .center = {},
          .area = end - first == 2 ? Cross(corner(1) - corner(0), Vec3::Unit(2)) : Vec3{},
          .shear = Vec3::From(std::span(shear).subspan(3 * facets.size(), 3)),
          .pressure = pressure[facets.size()]};
      for (int i = 0; i < end - first; ++i) {
        facet.center += corner(i) / (end - first);
        if (i > 1) facet.area += 0.5 * Cross(corner(i - 1) - corner(0), corner(i) - corner(0));
      }
      facets.push_back(facet);
      first = end;
    }
    return facets;
  }

 private:
  std::string bytes_;
};

class GaugeTest : public DeviceTest {
 protected:
  std::unique_ptr<Simulation> Start(const std::string& yaml, const Settings& settings,
                                    const std::optional<std::filesystem::path>& from = {}) {
    return Must(Simulation::Create(
        device(), {ParseCase(yaml, settings), files_, folder_.path() / "results", from}));
  }
  Outcome Keep(const std::string& yaml, const Settings& settings) {
    return Must(Complete(*Start(yaml, settings)));
  }
  void SetMesh(const std::string& obj) {
    files_[std::string(64, 'a')] = folder_.Write("a.obj", obj);
  }

  std::string File(const std::string& name) const {
    return Contents(folder_.path() / "results" / name);
  }
  const TestFolder& folder() const { return folder_; }

 private:
  TestFolder folder_;
  InputFiles files_;
};

TEST_P(GaugeTest, SectionsAtAnyAngleCarryTheInletsFlow) {
  const Outcome run = Keep(kGaugedChannel, {R"(sections=[
      {name: straight, point: [1.02, 0.5], normal: x},
      {name: tilted, point: [1, 0.5], normal: [3, 2]},
      {name: back, point: [2, 0.1], normal: -x},
      {name: core, point: [1, 0.5], normal: x, radius: 0.22},
      {name: low, point: [1, 0], normal: x, box: {min: [0, 0], max: [2, 0.5]}}])"});
  const auto flow = [&](const char* name) { return run.Face(name).flow_rate().mean() * 1.5; };
  EXPECT_NEAR(flow("straight"), 1, 2e-3);
  EXPECT_NEAR(flow("tilted"), 1, 2e-3);
  EXPECT_NEAR(flow("back"), -1, 2e-3);
  EXPECT_NEAR(flow("core"), 1.5 * (0.44 - 8 * std::pow(0.22, 3) / 3), 4e-3);
  EXPECT_NEAR(flow("low"), 0.5, 2e-3);
  EXPECT_NEAR(run.Face("straight").pressure().mean(), 3 + 0.8 * 0.98, 0.01);
  EXPECT_NEAR(run.Face("x_max").pressure().mean(), 3, 0.003);
  EXPECT_NEAR(run.Face("x_min").pressure().mean(), 3 + 1.6, 0.012);
  EXPECT_THAT(File("boundaries.csv"), HasSubstr("\n6,tilted,0.66"));
  EXPECT_THAT(run.summary.warnings(), testing::IsEmpty());
}

TEST_P(GaugeTest, AProbeAtACellsCentreEqualsTheField) {
  const Settings settings = {"time={end: 0.5}", "initial=null",
                             "probes=[{name: p, point: [0.325, 0.175]}]"};
  const v1::ProbeSummary probe = Run(kGaugedChannel, settings).Probe("p");
  const Field field = Fields(kGaugedChannel, settings).last;
  const size_t cell = 3 * 40 + 6;
  EXPECT_FLOAT_EQ(probe.velocity_x().last(), field.velocity[3 * cell]);
  EXPECT_FLOAT_EQ(probe.velocity_y().last(), field.velocity[3 * cell + 1]);
  EXPECT_FLOAT_EQ(probe.pressure().last(), field.pressure[cell]);
}

TEST_P(GaugeTest, ASectionSpansAPeriodOnce) {
  const Outcome run = Run(kGaugedWave, {"time.end=0.02", R"(sections=[
      {name: x, point: [0, 0, 0], normal: x}, {name: y, point: [0.3, 0.39, 0.1], normal: y}])"});
  EXPECT_NEAR(run.Face("x").flow_rate().last(), 0.4 * 0.2, 1e-5);
  EXPECT_NEAR(run.Face("y").flow_rate().last(), 0.3 * 0.2, 1e-5);
}

TEST_P(GaugeTest, LinesAndPlanesHaveMeansAndRms) {
  Keep(kGaugedWave, {R"(output={fields: none, profiles: [x, y, z],
      lines: [{name: a/b, from: [0, 0, 0], to: [1, 0.4, 0.2], spacing: 0.11}],
      planes: [{name: p, corner: [0, 0, 0.1], first_edge: [1, 0, 0], second_edge: [0, 0.3, 0]}]})"});
  const CsvTable line(File("lines/a_b.csv"));
  ASSERT_EQ(line.Column("x").size(), 11);
  EXPECT_NEAR(line.Column("distance")[10], std::sqrt(1.2), 1e-9);
  EXPECT_NEAR(line.Column("velocity_y")[2], 0.3 + 0.2 * std::sin(0.4 * kPi), 3e-3);
  EXPECT_THAT(line.Column("mean_velocity_y"), Each(DoubleNear(0.3, 2e-3)));
  EXPECT_THAT(line.Column("rms_velocity_z"), Each(DoubleNear(0.1 / std::sqrt(2), 1e-3)));
  const CsvTable plane(File("planes/p.csv"));
  ASSERT_EQ(plane.Column("y").size(), 41 * 13);
  EXPECT_EQ(plane.Column("y")[41], 0.025);
  EXPECT_THAT(plane.Column("mean_velocity_x"), Each(DoubleNear(1, 1e-3)));

  for (const auto& [axis, layers] : {std::pair("x", 40), {"y", 16}, {"z", 8}}) {
    const CsvTable profile(File(absl::StrCat("profiles/", axis, ".csv")));
    ASSERT_EQ(profile.Column(axis).size(), layers);
    EXPECT_THAT(profile.Column("fluid_fraction"), Each(1));
    EXPECT_THAT(profile.Column("mean_velocity_y"), Each(DoubleNear(0.3, 2e-3)));
    EXPECT_THAT(profile.Column("reynolds_stress_yy"), Each(DoubleNear(0.02, 3e-4)));
    EXPECT_THAT(profile.Column("reynolds_stress_yz"), Each(DoubleNear(-0.01, 2e-4)));
    EXPECT_THAT(profile.Column("reynolds_stress_xy"), Each(DoubleNear(0, 1e-4)));
  }
}

TEST_P(GaugeTest, PointsInBodiesAreEmptyAndThoseOnThemAreNot) {
  Must(Start(kGaugedChannel,
             {"bodies=[{name: b, box: {min: [0.51, -1], max: [0.71, 2]}}]",
              "bodies[0].box.max[1]=0.6", "initial.pressure=3 + y", "output.profiles=x",
              "output.lines=[{name: l, from: [0.49, 0.3], to: [0.73, 0.3], spacing: 0.01}]"})
           ->WriteResults());
  const CsvTable line(File("lines/l.csv"));
  const std::vector<double> pressure = line.Column("pressure");
  for (int i = 0; i <= 24; ++i) {
    EXPECT_THAT(pressure[i], testing::NanSensitiveDoubleNear(i > 2 && i < 22 ? NAN : 3.3, 1e-3))
        << i;
  }
  EXPECT_TRUE(std::isnan(line.Column("mean_pressure")[0]));
  const CsvTable profile(File("profiles/x.csv"));
  EXPECT_NEAR(profile.Column("fluid_fraction")[12], 0.4, 1e-9);
  EXPECT_NEAR(profile.Column("pressure")[12], 3.8, 1e-4);
}

TEST_P(GaugeTest, AChannelsWallHasItsShearPressureAndYPlus) {
  const Outcome run = Keep(kGaugedChannel, {"output.surfaces=[y_max]"});
  const PolyData wall(File("surfaces/y_max.vtp"));
  Vec3 area;
  for (const auto& facet : wall.Facets()) {
    area += facet.area;
    if (std::abs(facet.center.x - 1) > 0.7) continue;
    EXPECT_NEAR(facet.shear.x, 0.4, 0.004);
    EXPECT_NEAR(facet.pressure, 3 + 0.8 * (2 - facet.center.x), 0.015);
  }
  EXPECT_NEAR(area.y, -2, 1e-9);
  const double y_plus = 0.025 * std::sqrt(0.4 / 2) / 0.05;
  EXPECT_NEAR(wall.Array("mean_y_plus")[150], y_plus, 0.01 * y_plus);
  EXPECT_NEAR(wall.Array("pressure_coefficient")[150], (wall.Array("pressure")[150] - 3) * 9 / 4,
              1e-2);
  EXPECT_NEAR(run.Face("y_min").y_plus().mean(), y_plus, 0.02 * y_plus);
  EXPECT_GE(run.Face("y_min").y_plus().max(), run.Face("y_min").y_plus().mean());
  EXPECT_FALSE(run.Face("x_min").has_y_plus());
}

// Slabs 0.3 thick leave channels of 20 cells, at a slope of 1/2.
TEST_P(GaugeTest, ATiltedChannelHasItsShearOnTheMeshsOwnTriangles) {
  std::string obj;
  for (const int slab : {-1, 0, 1}) {
    for (int i = 0; i < 8; ++i) {
      absl::StrAppendFormat(&obj, "v %d %.9f %d\n", i % 2 * 4 - 2,
                            slab * 2 / std::sqrt(5) + i / 2 % 2 * 0.3 - 0.15, i / 4 * 2 - 1);
    }
    obj +=
        "f -8 -6 -5 -7\nf -4 -3 -1 -2\nf -8 -7 -3 -4\nf -7 -5 -1 -3\nf -5 -6 -2 -1\nf -6 -8 -4 "
        "-2\n";
  }
  SetMesh(obj);
  constexpr char kTilted[] = R"yaml(
domain: {min: [-1, -0.5], max: [1, 0.5], cell_size: 1/34, periodic: [x, y]}
fluid: {density: 3, kinematic_viscosity: 0.05}
acceleration: [0.8, 0.4]
time: {end: 8})yaml";
  const std::string slab = MeshBody("slab", ", rotate: [{axis: z, degrees: atan(0.5) * 180 / pi}]");
  const Vec3 exact = 3 * (2 / std::sqrt(5) - 0.3) / 2 * Vec3{0.8, 0.4, 0};
  Keep(kTilted, {slab, "output.surfaces=[{name: slab, split: true}]"});
  const auto pieces = PolyData(File("surfaces/slab.vtp")).Facets();
  EXPECT_GT(pieces.size(), 500);
  double worst = 0;
  for (const auto& piece : pieces) worst = std::max(worst, Norm(piece.shear - exact) / Norm(exact));
  EXPECT_LT(worst, 0.03);

  Keep(kTilted, {slab, "output.surfaces=[slab]"});
  const auto facets = PolyData(File("surfaces/slab.vtp")).Facets();
  ASSERT_EQ(facets.size(), 24);
  int wet = 0;
  for (const auto& facet : facets) {
    // Those outside the domain.
    if (std::isnan(facet.pressure)) continue;
    ++wet;
    EXPECT_LT(Norm(facet.shear - exact) / Norm(exact), 0.015);
  }
  // Each long side is two lines. The middle slab has all four in the domain, and each of the others
  // cuts a corner with one.
  EXPECT_EQ(wet, 6);
}

// 32 cells across, and along no axis or diagonal of the grid.
TEST_P(GaugeTest, ATiltedPipeHasItsFlowRateAndItsShear) {
  const Outcome run = Keep(R"yaml(
domain: {min: [-1.2, -1, -0.9], max: [1.2, 1, 0.9], cell_size: 1/32}
fluid: {density: 1, kinematic_viscosity: 0.1}
bodies:
  - name: pipe
    cylinder: {center: [0, 0, 0], radius: 0.5, axis: [6, 3, 2], length: 1.75}
    fluid: inside
    openings:
      - {name: in, near: [-0.75, -0.375, -0.25], inlet: {flow_rate: 0.1, profile: developed}}
      - {name: out, near: [0.75, 0.375, 0.25], outlet: {pressure: 0}}
sections:
  - {name: across, point: [0, 0, 0], normal: [6, 3, 2]}
  - {name: aslant, point: [0, 0, 0], normal: x, radius: 0.7}
output: {fields: none, surfaces: [pipe]}
initial: {velocity: [6/7 * 0.127, 3/7 * 0.127, 2/7 * 0.127]}
time: {end: 1.2, average_from: 1})yaml",
                           {});
  EXPECT_NEAR(run.Face("across").flow_rate().mean(), 0.1, 5e-4);
  EXPECT_NEAR(run.Face("aslant").flow_rate().mean(), 0.1, 5e-4);
  const Vec3 axis = Vec3{6, 3, 2} / 7;
  const double exact = 4 * 0.1 * 0.1 / (kPi * 0.125);
  double worst = 0, sum = 0, area = 0;
  for (const auto& facet : PolyData(File("surfaces/pipe.vtp")).Facets()) {
    if (std::abs(Dot(facet.center, axis)) > 0.25) continue;
    worst = std::max(worst, Norm(facet.shear / exact - axis));
    sum += Norm(facet.area) * Dot(facet.shear, axis);
    area += Norm(facet.area);
  }
  EXPECT_NEAR(area, kPi / 2, 0.02);
  EXPECT_NEAR(sum / area / exact, 1, 0.01);
  EXPECT_LT(worst, 0.05);
}

TEST_P(GaugeTest, AModelledWallHasTheShearOfItsLaw) {
  const Outcome run = Keep(R"yaml(
domain: {min: [0, 0], max: [0.4, 1], cell_size: 0.05, periodic: [x]}
fluid: {density: 1.2, kinematic_viscosity: 1e-5}
boundaries: {y_min: {wall: {model: log_law, velocity: [-2, 0]}}, y_max: slip}
initial: {velocity: [8, 0]}
output: {surfaces: [y_min]}
time: {end: 0.05})yaml",
                           {});
  const double shear = run.Face("y_min").force_x().last() / 0.4;
  EXPECT_NEAR(PolyData(File("surfaces/y_min.vtp")).Facets()[3].shear.x / shear, 1, 0.02);
  EXPECT_NEAR(run.Face("y_min").y_plus().mean() / (0.025 * std::sqrt(shear / 1.2) / 1e-5), 1, 0.02);
}

TEST_P(GaugeTest, TheTwoSidesOfASheetStayApart) {
  SetMesh("v 0.41 -1 -1\nv 0.59 2 -1\nv 0.59 2 2\nv 0.41 -1 2\nf 1 2 3 4\n");
  Must(Start(R"yaml(
domain: {min: [0, 0, 0], max: [1, 1, 0.5], cell_size: 0.05}
fluid: {density: 1, kinematic_viscosity: 0.01}
boundaries: {x_min: wall, x_max: wall, y_min: wall, y_max: wall, z_min: wall, z_max: wall}
initial: {velocity: [0, 0, 0.1], pressure: "x > 0.47 + 0.06 * y ? 0.01 : -0.01"}
output:
  surfaces: [sheet]
  lines: [{name: l, from: [0.499, 0.5, 0.2], to: [0.501, 0.5, 0.2]}]
time: {end: 1})yaml",
             {MeshBody("sheet")})
           ->WriteResults());
  const auto facets = PolyData(File("surfaces/sheet.vtp")).Facets();
  ASSERT_EQ(facets.size(), 4);
  for (const auto& facet : facets)
    EXPECT_NEAR(facet.pressure, facet.area.x > 0 ? 0.01 : -0.01, 1e-3);
  const std::vector<double> pressure = CsvTable(File("lines/l.csv")).Column("pressure");
  EXPECT_NEAR(pressure[1] - pressure[0], 0.02, 1e-5);
}

// Schaefer and Turek's case 2D-1, at 40 cells a diameter.
TEST_P(GaugeTest, ACylindersSurfaceHasThePublishedPressureDifferenceAndItsDrag) {
  const Outcome run = Keep(R"yaml(
domain: {min: [0, 0], max: [1, 0.41], cell_size: 0.0025}
fluid: {density: 1, kinematic_viscosity: 0.001}
boundaries:
  x_min: {inlet: {velocity: ["1.2 * y * (0.41 - y) / 0.41^2", 0]}}
  x_max: outlet
  y_min: wall
  y_max: wall
bodies: [{name: c, cylinder: {center: [0.2, 0.2], radius: 0.05}}]
output: {fields: none, surfaces: [c]}
time: {end: 9, average_from: 8})yaml",
                           {});
  const auto facets = PolyData(File("surfaces/c.vtp")).Facets();
  const auto [front, back] =
      std::ranges::minmax(facets, {}, [](const auto& facet) { return facet.center.x; });
  EXPECT_NEAR(front.pressure - back.pressure, 0.11752, 0.01 * 0.11752);
  Vec3 force;
  for (const auto& facet : facets) {
    force += Norm(facet.area) * facet.shear - facet.pressure * facet.area;
  }
  EXPECT_NEAR(force.x / run.Body("c").force_x().last(), 1, 0.02);
}

TEST_P(GaugeTest, ShearThatReversesHasAnOscillatoryIndex) {
  // The force stops a Poiseuille flow, and then drives it back.
  Keep(R"yaml(
domain: {min: [0, 0], max: [0.1, 1], cell_size: 0.025, periodic: [x]}
fluid: {density: 1, kinematic_viscosity: 0.05}
boundaries: {y_min: wall, y_max: wall}
initial: {velocity: ["4 * y * (1 - y)", 0]}
acceleration: [-0.4, 0]
output: {surfaces: [y_min]}
time: {end: 2, average_from: 0})yaml",
       {});
  double mean = 0, size = 0;
  for (int i = 0; i < 1000; ++i) {
    double shear = -0.2;
    for (int n = 1; n < 200; n += 2) {
      shear +=
          3.2 / std::pow(n * kPi, 2) * std::exp(-0.05 * std::pow(n * kPi, 2) * (i + 0.5) / 500);
    }
    mean += shear / 1000;
    size += std::abs(shear) / 1000;
  }
  const PolyData wall(File("surfaces/y_min.vtp"));
  EXPECT_NEAR(wall.Array("mean_wall_shear_stress")[0], mean, 0.02 * size);
  EXPECT_NEAR(wall.Array("mean_wall_shear_magnitude")[0], size, 0.02 * size);
  EXPECT_NEAR(wall.Array("oscillatory_shear_index")[0], (1 - std::abs(mean) / size) / 2, 0.01);
}

// The wave passes a point once in the window, so ten batches lie on a sine with a variance of
// a^2 / 2 times 10 / 9. Student's t for them is 2.262.
TEST_P(GaugeTest, MeansAtPointsAndInLayersHaveAnUncertainty) {
  Keep(kGaugedWave, {R"(output={fields: none, profiles: [x, y],
      lines: [{name: l, from: [0, 0, 0], to: [1, 0, 0], spacing: 0.1}]})"});
  const double in_a_batch = std::sin(kPi / 10) / (kPi / 10);
  const double expected = 2.262 * in_a_batch * 0.2 / std::sqrt(2 * 9);
  for (const char* name : {"lines/l.csv", "profiles/x.csv"}) {
    const CsvTable table(File(name));
    EXPECT_THAT(table.Column("velocity_y_uncertainty"), Each(DoubleNear(expected, 3e-3))) << name;
    EXPECT_THAT(table.Column("velocity_x_uncertainty"), Each(DoubleNear(0, 1e-3))) << name;
  }
  EXPECT_THAT(CsvTable(File("profiles/y.csv")).Column("velocity_y_uncertainty"),
              Each(DoubleNear(0, 1e-5)));
}

TEST_P(GaugeTest, EachFileWhoseMeansDriftHasAWarning) {
  constexpr char kStarting[] = R"yaml(
domain: {min: [0, 0], max: [0.2, 1], cell_size: 0.05, periodic: [x]}
fluid: {density: 1, kinematic_viscosity: 0.05}
boundaries: {y_min: wall, y_max: wall}
acceleration: [0.4, 0]
output: {profiles: [y], surfaces: [y_min], lines: [{name: l, from: [0, 0], to: [0, 1]}]}
time: {end: 2})yaml";
  const Outcome early = Keep(kStarting, {});
  for (const char* name : {"lines/l.csv", "profiles/y.csv", "surfaces/y_min.vtp"}) {
    EXPECT_THAT(early.summary.warnings(),
                testing::Contains(testing::Property(&v1::Warning::message, HasSubstr(name))));
  }
  const PolyData wall(File("surfaces/y_min.vtp"));
  const double change =
      wall.Array("wall_shear_stress")[0] - wall.Array("mean_wall_shear_stress")[0];
  // For a steady slope it is 2.262 times 0.0957 of the whole change.
  EXPECT_NEAR(wall.Array("wall_shear_stress_uncertainty")[0] / (2 * change), 0.22, 0.04);
  EXPECT_NEAR(wall.Array("wall_shear_magnitude_uncertainty")[0] / (2 * change), 0.22, 0.04);

  EXPECT_THAT(Keep(kStarting, {"time.end=40"}).summary.warnings(), testing::IsEmpty());
  EXPECT_LT(PolyData(File("surfaces/y_min.vtp")).Array("wall_shear_stress_uncertainty")[0], 1e-4);
}

// The slowest wave between two walls, in which the speed falls as exp(-nu pi^2 t).
TEST_P(GaugeTest, YPlusIsThatOfTheWindowOnAWallOfAnySize) {
  constexpr char kDecaying[] = R"yaml(
domain: {min: [0, 0, 0], max: [0.2, 1, 0.2], cell_size: 0.1, periodic: [x, z]}
fluid: {density: 1, kinematic_viscosity: 0.02}
boundaries: {y_min: wall, y_max: wall}
initial: {velocity: ["sin(pi * y)", 0, 0]}
solver: {mach: 0.04}
time: {end: 10, average_from: 0})yaml";
  const double decay = 2 * 0.02 * kPi * kPi * 10;
  const double rms_slope = kPi * std::sqrt((1 - std::exp(-decay)) / decay);
  const double expected = 0.05 * std::sqrt(rms_slope / 0.02);
  for (const char* corner : {"domain.max=[0.2, 1, 0.2]", "domain.max=[6.5, 1, 6.5]"}) {
    const v1::YPlus y_plus = Run(kDecaying, {corner}).Face("y_min").y_plus();
    EXPECT_NEAR(y_plus.mean() / expected, 1, 0.02) << corner;
    EXPECT_NEAR(y_plus.max() / expected, 1, 0.02) << corner;
  }
}

TEST_P(GaugeTest, AResumedRunWritesTheSameFiles) {
  const Settings settings = {
      "domain.cell_size=0.05", "time={end: 0.2, average_from: 0}",
      "sections=[{name: s, point: [2, 0.5, 0.3], normal: [1, 0.2, 0.1]}]",
      R"(output={fields: none, profiles: [x, y], surfaces: [ball, block, y_min],
          lines: [{name: l, from: [0, 0.8, 0.1], to: [3, 0.8, 0.1]}]})"};
  const auto files = [&] {
    std::vector<std::string> all;
    for (const char* name : {"boundaries.csv", "lines/l.csv", "profiles/x.csv", "profiles/y.csv",
                             "surfaces/ball.vtp", "surfaces/block.vtp", "surfaces/y_min.vtp"}) {
      all.push_back(File(name));
      EXPECT_GT(all.back().size(), 1000) << name;
    }
    return all;
  };
  Keep(kBusy, settings);
  const std::vector<std::string> whole = files();
  // The ball reaches over a periodic face.
  double area = 0;
  for (const auto& facet : PolyData(File("surfaces/ball.vtp")).Facets()) area += Norm(facet.area);
  EXPECT_NEAR(area, 4 * kPi * 0.04, 1e-3);

  std::filesystem::remove_all(folder().path() / "results");
  const std::filesystem::path path = folder().path() / "checkpoint";
  {
    const auto first = Start(kBusy, settings);
    for (int i = 0; i < 2; ++i) Must(first->Advance());
    ASSERT_FALSE(first->done());
    Must(Must(first->TakeCheckpoint()).write(path));
  }
  Must(Complete(*Start(kBusy, settings, path)));
  EXPECT_TRUE(files() == whole);
}

TEST_P(GaugeTest, RefusesWhatCannotBeMeasured) {
  EXPECT_THAT(
      Simulate(
          device(),
          ParseCase(kBusy, {"sections=[{name: s, point: [2, 1.4, 0], normal: x, radius: 0.1}]"})),
      FailsWith("sections[0]: meets no fluid"));
  for (const auto& [setting, message] : std::vector<std::pair<std::string, std::string>>{
           {"sections=[{name: ball, point: [1, 1, 0], normal: x}]", "used twice"},
           {"sections=[{name: s, point: [1, 1, 0]}]", "normal: is missing"},
           {"sections=[{name: s, point: [9, 1, 0], normal: x}]", "outside the domain"},
           {"output.lines=[{name: l, from: [0, 0, 0], to: [0, 0, 0]}]", "the same point"},
           {"output.lines=[{name: l, from: [0, 0, 0], to: [1, 0, 0], spacing: 1e-30}]", "limit"},
           {"output.planes=[{name: p, corner: [0, 0, 0], first_edge: [1, 0, 0], "
            "second_edge: [2, 0, 0]}]",
            "spans no area"},
           {"output.profiles=[y, y]", "listed twice"},
           {"output.surfaces=[ball, Ball]", "share its file"},
           {"output.surfaces=[bal]", "did you mean ball"},
           {"output.surfaces=[x_min]", "is no body"}}) {
    EXPECT_THAT(CaseFile::Parse(kBusy, "case.yaml", {setting}), FailsWith(message)) << setting;
  }
}

CUMULO_ON_CPU_AND_GPU(GaugeTest);

}  // namespace
}  // namespace cumulo
