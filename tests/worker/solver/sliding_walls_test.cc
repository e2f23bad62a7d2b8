#include <absl/strings/str_format.h>

#include <numbers>

#include "tests/support/files.h"
#include "tests/worker/solver/harness.h"

namespace cumulo {
namespace {

using std::numbers::pi;
using SlidingWallTest = DeviceTest;

constexpr char kSlidingChannel[] = R"(
domain: {min: [0, 0], max: [0.2, 1], cell_size: 0.05, periodic: [x]}
fluid: {density: 1, kinematic_viscosity: 0.05}
boundaries: {y_min: wall, y_max: wall}
acceleration: [0.4, 0]
time: {end: 60, average_from: 55}
)";

// Channels along (2, 1), between slabs that repeat with the domain.
class SlantingChannel {
 public:
  static constexpr double kThickness = 0.25;
  static Vec3 Direction() { return Normalized({2, 1}); }
  static double Width() { return (1 - kThickness) * Direction().x; }

  static Outcome Run(Device& device, Settings settings) {
    std::string slabs;
    for (int slab = -3; slab <= 3; ++slab) {
      for (int corner = 0; corner < 8; ++corner) {
        const double x = corner % 2 == 0 ? -3 : 5;
        absl::StrAppendFormat(&slabs, "v %g %g %d\n", x,
                              x / 2 + slab + 0.013 + corner / 2 % 2 * kThickness, corner / 4);
      }
      slabs +=
          "f -8 -6 -5 -7\nf -4 -3 -1 -2\nf -8 -7 -3 -4\nf -6 -2 -1 -5\nf -8 -4 -2 -6\nf -7 -5 -1 "
          "-3\n";
    }
    const TestFolder folder;
    const std::string digest(64, 'a');
    settings.push_back("bodies[0].mesh.digest=" + digest);
    const v1::Case spec = ParseCase(R"(
domain: {min: [0, 0], max: [2, 1], cell_size: 0.025, periodic: [x, y]}
fluid: {density: 1, kinematic_viscosity: 0.01}
bodies: [{name: walls, mesh: {file: slabs.obj, units: m}, surface: slip}]
initial: {velocity: [0.8944271910, 0.4472135955]}
probes: [{name: middle, point: [0, 0.638]}]
time: {end: 5})",
                                    settings);
    return Must(Complete(*Must(Simulation::Create(
        device, {spec, {{digest, folder.Write("slabs", slabs)}}, folder.path()}))));
  }
};

TEST_P(SlidingWallTest, ASlipLengthShiftsTheParabola) {
  for (const double b : {0.01, 0.1, 0.5}) {
    const std::string wall = absl::StrFormat("{wall: {slip_length: %g}}", b);
    const Flows flows =
        Fields(kSlidingChannel, {"boundaries.y_min=" + wall, "boundaries.y_max=" + wall});
    EXPECT_LT(RelativeError(flows.last,
                            [&](const Vec3& p) { return Vec3{4 * (p.y * (1 - p.y) + b), 0, 0}; }),
              5e-3)
        << b;
  }
}

TEST_P(SlidingWallTest, APlugFlowAlongASlipBodyDoesNotDecayAtAnyAngle) {
  const Flows flows = Fields(R"(
domain: {min: [0, 0, 0], max: [1, 1, 1], cell_size: 0.05, periodic: [x, y, z]}
fluid: {density: 1, kinematic_viscosity: 0.01}
bodies: [{name: rod, cylinder: {center: [0.5, 0.5, 0.52], radius: 0.23, axis: x}, surface: slip}]
initial: {velocity: [1, 0, 0]}
time: {end: 5})");
  EXPECT_LT(RelativeError(flows.last, [](const Vec3&) { return Vec3{1, 0, 0}; }), 1e-4);

  const v1::Monitors slanting = SlantingChannel::Run(device(), {}).samples.back().monitors();
  EXPECT_NEAR(slanting.kinetic_energy(), 0.5, 1e-4);
  EXPECT_NEAR(slanting.max_speed(), 1, 1e-4);
}

TEST_P(SlidingWallTest, ASlipLengthHoldsOnASlantingWall) {
  const Outcome run = SlantingChannel::Run(
      device(), {"bodies[0].surface={wall: {slip_length: 0.2}}", "acceleration=[0.4, 0.2]",
                 "fluid.kinematic_viscosity=0.1", "time={end: 15}", "initial=null"});
  const double half = SlantingChannel::Width() / 2;
  EXPECT_NEAR(
      run.Probe("middle").velocity_x().last() / (0.4 * (half * half + 2 * 0.2 * half) / 0.2), 1,
      0.02);
}

TEST_P(SlidingWallTest, WithoutSlipASlantingChannelConvergesAtSecondOrder) {
  const auto error = [&](const char* cell_size) {
    const Outcome run = SlantingChannel::Run(
        device(), {"bodies[0].surface=wall", "acceleration=[0.4, 0.2]", "initial=null",
                   "fluid.kinematic_viscosity=0.1", "time={end: 6}", cell_size});
    // Poiseuille flow's mean of u^2 / 2 is 4/15 of its top speed squared.
    const double top = Norm({0.4, 0.2}) * std::pow(SlantingChannel::Width(), 2) / (8 * 0.1);
    return std::abs(std::sqrt(run.samples.back().monitors().kinetic_energy() * 15 / 4) / top - 1);
  };
  const double fine = error("domain.cell_size=1/40");
  EXPECT_LT(fine, 0.005);
  EXPECT_GT(error("domain.cell_size=1/20"), 3 * fine);
}

constexpr char kGround[] = R"(
domain: {min: [0, 0], max: [2, 4], cell_size: 1, periodic: [x]}
fluid: {density: 1.2, kinematic_viscosity: 1.5e-5}
boundaries: {y_min: {wall: {roughness_length: 0.01}}, y_max: slip}
initial: {velocity: [10, 0]}
time: {end: 0.1, average_from: 0}
)";

// With no eddies to mix it, the flow three cells above the first is still the stream.
TEST_P(SlidingWallTest, TheLogLawSetsTheStressOfRoughAndSmoothWalls) {
  const auto friction_ratio = [&](const std::string& wall) {
    const Outcome run = Run(kGround, {"boundaries.y_min=" + wall, "domain.max=[2, 8]",
                                      "probes=[{name: outer, point: [1, 3.5]}]"});
    const v1::Sample& last = run.samples.back();
    const double friction_velocity = std::sqrt(last.boundaries(0).force_x() / (1.2 * 2));
    return std::pair(last.probes(0).velocity_x() / friction_velocity, friction_velocity);
  };
  EXPECT_NEAR(friction_ratio("{wall: {roughness_length: 0.01}}").first, std::log(350) / 0.41, 0.05);
  EXPECT_NEAR(friction_ratio("{wall: {sand_roughness: 0.3}}").first, std::log(350) / 0.41, 0.05);
  const auto [smooth, friction_velocity] = friction_ratio("wall");
  EXPECT_NEAR(smooth, std::log(3.5 * friction_velocity / 1.5e-5) / 0.41 + 5.2, 0.15);
}

// One layer of cells needs no eddies to carry the stress through it.
TEST_P(SlidingWallTest, AForcedRoughChannelBalancesAtTheLogLawsSpeed) {
  const Outcome run = Run(kGround, {"domain.max=[2, 1]", "acceleration=[0.25, 0]", "initial=null",
                                    "time={end: 300, average_from: 290}"});
  EXPECT_NEAR(run.Face("y_min").force_x().mean() / (1.2 * 2), 0.25, 1e-3);
  EXPECT_NEAR(run.summary.mean_velocity().x().mean() / (0.5 / 0.41 * std::log(50)), 1, 0.01);
}

// The eddy viscosity carries the stress, as the eddies of a 3D flow would.
TEST_P(SlidingWallTest, TheLogLawHoldsOnASlantingWall) {
  // The outer cells lie about 3.6 cells from the wall.
  constexpr double kHeight = 0.025 * 3.6;
  const double cosine = SlantingChannel::Direction().x;
  for (const double roughness : {2e-5, 1e-3}) {
    const Outcome run = SlantingChannel::Run(
        device(), {absl::StrFormat("bodies[0].surface={wall: {roughness_length: %g}}", roughness),
                   absl::StrFormat("probes[0].point=[0, %g]", 0.263 + kHeight / cosine),
                   "acceleration=[0.1, 0.05]", "fluid.kinematic_viscosity=1e-9",
                   "time={end: 20, average_from: 18}", "initial.velocity=[3, 1.5]",
                   "solver={turbulence: smagorinsky, turbulence_constant: 0.7, mach: 0.2}"});
    const double speed = run.Probe("middle").velocity_x().mean() / cosine;
    const double law = std::pow(0.41 * speed / std::log(kHeight / roughness), 2);
    EXPECT_NEAR(run.Body("walls").force_x().mean() / 4 / law, 1, 0.05) << roughness;
  }
}

// With no slip at its edges, the eddy viscosity would give it several times the friction.
TEST_P(SlidingWallTest, TheLogLawHoldsAlongAnEdge) {
  constexpr char kBeam[] = R"yaml(
domain: {min: [0, 0, 0], max: [0.5, 4, 4], cell_size: 0.125, periodic: [x, y, z]}
fluid: {density: 1, kinematic_viscosity: 1e-5}
bodies: [{name: beam, box: {min: [-1, 2 - a, 2 - a], max: [2, 2 + a, 2 + a]}}]
initial: {velocity: [10, v, 0]}
time: {end: 1, average_from: 0.5}
)yaml";
  for (const double half : {0.46, 0.5, 0.54}) {
    for (const double across : {0, 1}) {
      const Outcome run = Run(kBeam, {absl::StrFormat("parameters={a: %g, v: %g}", half, across)});
      const double stress = run.Body("beam").force_x().mean() / (4 * half);
      const double law = std::log(3.5 * 0.125 * std::sqrt(stress) / 1e-5) / 0.41 + 5.2;
      EXPECT_NEAR(10 / std::sqrt(stress) / law, 1, across == 0 ? 0.05 : 0.2)
          << half << " " << across;
    }
  }
}

TEST_P(SlidingWallTest, AutoLeavesAViscousLayerAlone) {
  const Settings slow = {"fluid.kinematic_viscosity=0.0005", "acceleration=[0.004, 0]",
                         "time={end: 30}", "initial.velocity=[4*y*(1-y), 0]"};
  Settings resolved = slow;
  resolved.emplace_back(
      "boundaries={y_min: {wall: {model: resolved}}, y_max: {wall: {model: resolved}}}");
  EXPECT_NEAR(Run(kSlidingChannel, slow).Face("y_min").force_x().last() /
                  Run(kSlidingChannel, resolved).Face("y_min").force_x().last(),
              1, 1e-5);
}

TEST_P(SlidingWallTest, AnOscillatingWallMakesAStokesLayer) {
  const Flows flows = Fields(
      kSlidingChannel, {"acceleration=[0, 0]",
                        "domain={min: [0, 0], max: [0.04, 1], cell_size: 0.01, periodic: [x]}",
                        "boundaries.y_min={wall: {velocity: [1, 0], modulation: sin(2*pi*t)}}",
                        "time={end: 10.25}"});
  const double depth = std::sqrt(2 * 0.05 / (2 * pi));
  EXPECT_LT(RelativeError(flows.last,
                          [&](const Vec3& p) {
                            return Vec3{std::exp(-p.y / depth) * std::cos(p.y / depth), 0, 0};
                          }),
            0.01);
}

TEST_P(SlidingWallTest, ASheetKeepsTwoChannelsApart) {
  const Flows flows =
      Fields(kSlidingChannel, {"acceleration=[0, 0]", "boundaries.y_max.wall.velocity=[1, 0]",
                               "bodies=[{name: sheet, box: {min: [-1, 0.41], max: [1, 0.411]}}]"});
  EXPECT_LT(
      RelativeError(flows.last,
                    [](const Vec3& p) { return Vec3{std::max(0., (p.y - 0.411) / 0.589), 0, 0}; }),
      1e-3);
}

TEST_P(SlidingWallTest, OnlyAShapeOfRevolutionMayTurn) {
  constexpr char kWheel[] = R"(
domain: {min: [0, 0], max: [1, 1], cell_size: 0.025}
fluid: {density: 1, kinematic_viscosity: 0.01}
boundaries: {x_min: wall, x_max: wall, y_min: wall, y_max: wall}
bodies: [{name: wheel, cylinder: {center: [0.4, 0.5], radius: 0.2}, surface: {wall: {rotation: {rpm: 30}}}}]
probes: [{name: top, point: [0.4, 0.7]}]
time: {end: 2})";
  EXPECT_NEAR(Run(kWheel).Probe("top").velocity_x().last(), -0.2 * pi, 0.01);
  EXPECT_THAT(
      Simulate(device(), ParseCase(kWheel, {"bodies[0].box={min: [0.2, 0.3], max: [0.6, 0.7]}",
                                            "bodies[0].surface.wall.rotation.center=[0.4, 0.5]"})),
      FailsWith("rotating frame"));
}

CUMULO_ON_CPU_AND_GPU(SlidingWallTest);

}  // namespace
}  // namespace cumulo
