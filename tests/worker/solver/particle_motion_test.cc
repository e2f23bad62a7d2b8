#include <absl/strings/str_format.h>

#include <numbers>

#include "tests/worker/solver/particle_bench.h"

namespace cumulo {
namespace {

class ParticleMotionTest : public DeviceTest {};

constexpr char kUniformStream[] = R"yaml(
domain: {min: [0, 0, 0], max: [1, 1, 1], cell_size: 0.0625, periodic: [x, y, z]}
fluid: {density: 1, kinematic_viscosity: 0.01}
initial: {velocity: [1, -0.37, 0.21]}
particles: [{name: dye, box: {min: [0, 0, 0], max: [1, 1, 1]}, count: 200}]
time: {end: 1.5}
)yaml";

// A turn a second.
constexpr char kDrum[] = R"yaml(
domain: {min: [-1.1, -1.1], max: [1.1, 1.1], cell_size: 0.05}
fluid: {density: 1, kinematic_viscosity: 0.1}
bodies:
  - name: drum
    cylinder: {center: [0, 0], radius: 1}
    fluid: inside
    surface: {wall: {rotation: {rpm: 60}}}
initial: {velocity: ["-2 * pi * y", "2 * pi * x"], pressure: "2 * pi^2 * (x^2 + y^2)"}
particles: [{name: dye, points: [[0.1, 0], [0, 0.3], [-0.5, 0.1], [0.5, -0.6]]}]
time: {end: 3}
)yaml";

// The most by which a particle strays from its straight path, through a periodic unit box.
double StrayInStream(ParticleBench& bench, const Vec3& velocity) {
  const Census first = bench.At(0.1);
  const double start = bench.time();
  const Census last = bench.AtEnd();
  double stray = 0;
  for (size_t i = 0; i < last.size(); ++i) {
    const Vec3 miss = last[i].point - first[i].point - (bench.time() - start) * velocity;
    for (int axis = 0; axis < 3; ++axis)
      stray = std::max(stray, std::abs(std::remainder(miss[axis], 1)));
    EXPECT_LT(Norm(ToVec3(last[i].velocity) - velocity), 1e-4);
    EXPECT_NEAR(last[i].age, bench.time(), 1e-9);
  }
  return stray;
}

TEST_P(ParticleMotionTest, PathsAreStraightInUniformFlowThroughPeriodicFaces) {
  for (const std::string precision : {"single", "mixed", "double"}) {
    ParticleBench bench(device(), kUniformStream, {"solver.precision=" + precision});
    EXPECT_LT(StrayInStream(bench, {1, -0.37, 0.21}), 1e-5) << precision;
  }
}

TEST_P(ParticleMotionTest, PathsStayStraightAcrossLevels) {
  ParticleBench cube(
      device(), kUniformStream,
      {"refinement=[{level: 2, box: {min: [0.8, 0.4, 0.4], max: [1, 0.5, 0.5]}}]", "time.end=0.7"});
  EXPECT_LT(StrayInStream(cube, {1, -0.37, 0.21}), 2e-5);
  ParticleBench square(
      device(), kUniformStream,
      {"domain={min: [0, 0], max: [1, 1], cell_size: 0.0625, periodic: [x, y]}",
       "initial.velocity=[1, -0.37]", "particles[0].box={min: [0, 0], max: [1, 1]}",
       "refinement=[{level: 4, box: {min: [0.4, 0.4], max: [0.5, 0.6]}}]"});
  EXPECT_LT(StrayInStream(square, {1, -0.37, 0}), 2e-5);
}

TEST_P(ParticleMotionTest, TracersKeepUpWithAFlowThatGainsSpeed) {
  ParticleBench bench(device(), kUniformStream,
                      {"initial={}", "acceleration=[0.5, 0, 0]",
                       "particles=[{name: a, points: [[0.1, 0.5, 0.5]], start: 0.5}]"});
  // A flow that was taken half a move late would put it a centimetre off.
  EXPECT_NEAR(bench.AtEnd()[0].point.x, 0.1 + 0.25 * (1.5 * 1.5 - 0.5 * 0.5), 1e-3);
}

// The largest relative change of a radius in the drum's third turn.
double DriftInDrum(Device& device, const Settings& settings) {
  ParticleBench bench(device, kDrum, settings);
  const Census before = bench.At(2);
  const Census after = bench.At(3);
  double drift = 0;
  for (size_t i = 0; i < after.size(); ++i) {
    drift = std::max(drift, std::abs(Norm(after[i].point) / Norm(before[i].point) - 1));
    EXPECT_LT(Norm(after[i].point - before[i].point), 0.1 * Norm(before[i].point));
  }
  return drift;
}

TEST_P(ParticleMotionTest, TracersInSolidRotationKeepTheirRadius) {
  EXPECT_LT(DriftInDrum(device(), {}), 1e-3);
  EXPECT_LT(
      DriftInDrum(device(), {"refinement=[{level: 1, box: {min: [0, -0.7], max: [0.7, 0.7]}}]"}),
      1e-3);
}

TEST_P(ParticleMotionTest, TheDriftShrinksWithTheTimeBetweenMoves) {
  const auto drift = [&](int steps) {
    return DriftInDrum(device(), {"particles[0].points=[[0.1, 0]]",
                                  absl::StrCat("particles[0].every_steps=", steps)});
  };
  EXPECT_LT(drift(16), drift(32) / 4);
}

// From the balance of weight, buoyancy and drag, by bisection.
double TerminalSpeed(double diameter, double density, double fluid_density, double viscosity) {
  const double weight = 4. / 3 * std::abs(density / fluid_density - 1) * 9.81 * diameter;
  double low = 0, high = 1e3;
  while (high - low > 1e-12) {
    const double speed = (low + high) / 2, reynolds = speed * diameter / viscosity;
    const double drag = std::max(24 / reynolds * (1 + 0.15 * std::pow(reynolds, 0.687)), 0.44);
    (drag * speed * speed < weight ? low : high) = speed;
  }
  return density > fluid_density ? -low : low;
}

TEST_P(ParticleMotionTest, TheSettlingSpeedFollowsTheDragLawAtAnyStokesNumber) {
  struct Fall {
    double diameter, density, fluid_density, viscosity;
  };
  // From smoke to hail in air, then sand, steel and a bubble in water.
  for (const auto [diameter, density, fluid_density, viscosity] :
       {Fall{1e-6, 1000, 1.2, 1.5e-5}, Fall{1e-4, 2000, 1.2, 1.5e-5}, Fall{1e-3, 1000, 1.2, 1.5e-5},
        Fall{1e-2, 900, 1.2, 1.5e-5}, Fall{3e-4, 2650, 1000, 1e-6}, Fall{1e-2, 7800, 1000, 1e-6},
        Fall{5e-4, 1.2, 1000, 1e-6}}) {
    ParticleBench bench(
        device(), kStillAir,
        {"domain={min: [0, 0], max: [1, 1000], cell_size: 0.5, periodic: [x, y]}", "boundaries={}",
         "time.end=12",
         absl::StrFormat("fluid={density: %g, kinematic_viscosity: %g}", fluid_density, viscosity),
         absl::StrFormat("particles=[{name: a, points: [[0.3, 500]], diameter: %g, density: %g}]",
                         diameter, density)});
    const double height = bench.At(8)[0].point.y, start = bench.time();
    const ParticleRecord last = bench.AtEnd()[0];
    const double wanted = TerminalSpeed(diameter, density, fluid_density, viscosity);
    EXPECT_NEAR(last.velocity[1] / wanted, 1, 1e-3) << diameter;
    EXPECT_NEAR((last.point.y - height) / (12 - start) / wanted, 1, 1e-2) << diameter;
  }
}

TEST_P(ParticleMotionTest, AThrownParticleStopsAfterItsStokesDistance) {
  ParticleBench bench(device(), kStillAir,
                      {"particles[0].drag=stokes", "particles[0].gravity=[0, 0]",
                       "particles[0].velocity=[-3, -4]", "time.end=2"});
  const double response = (2000 + 1.2 / 2) * 1e-8 / (18 * 1.2 * 1.5e-5);
  EXPECT_LT(Norm(bench.AtEnd()[0].point - Vec3{0.52 - 3 * response, 0.9 - 4 * response}), 1e-5);
}

TEST_P(ParticleMotionTest, HeavyParticlesLeaveAVortexAndBubblesSeekItsCore) {
  for (const double density : {3., 1., 0.001}) {
    // The drift is (1 - b) times the response time times the centrifugal acceleration.
    const double diameter = 0.03, mass = density + 0.5;
    const double rate =
        (1 - 1.5 / mass) * mass * diameter * diameter / 1.8 * std::pow(2 * std::numbers::pi, 2);
    ParticleBench bench(device(), kDrum,
                        {absl::StrFormat("particles=[{name: a, points: [[0.4, 0]], diameter: %g, "
                                         "density: %g, drag: stokes, gravity: [0, 0]}]",
                                         diameter, density)});
    const double before = Norm(bench.At(2)[0].point);
    EXPECT_NEAR(std::log(Norm(bench.At(3)[0].point) / before), rate, 1e-3) << density;
  }
}

TEST_P(ParticleMotionTest, ARotatingFrameChangesNoPathInTheRoom) {
  constexpr char kRoom[] = R"yaml(
domain: {min: [-1.1, -1.1], max: [1.1, 1.1], cell_size: 0.05}
fluid: {density: 1, kinematic_viscosity: 0.01}
rotating_frame: {rpm: 15}
bodies:
  - {name: casing, cylinder: {center: [0, 0], radius: 1}, fluid: inside, surface: {wall: {velocity: [0, 0]}}}
particles: [{name: a, points: [[0.5, 0]]}]
time: {end: 1}
)yaml";
  // After a quarter of a turn, the room's x is the frame's -y.
  const ParticleRecord tracer = ParticleBench(device(), kRoom).AtEnd()[0];
  EXPECT_LT(Norm(tracer.point - Vec3{0, -0.5}), 2e-3);
  EXPECT_LT(Norm(ToVec3(tracer.velocity)), 5e-3);
  const ParticleRecord shot =
      ParticleBench(device(), kRoom,
                    {"particles=[{name: a, points: [[0.5, 0]], diameter: 0.04, density: 1e7, "
                     "gravity: [0, 0], velocity: [-0.2, 0.6]}]"})
          .AtEnd()[0];
  EXPECT_LT(Norm(shot.point - Vec3{0.6, -0.3}), 2e-3);
  EXPECT_LT(Norm(ToVec3(shot.velocity) - Vec3{0.6, 0.2}), 2e-3);
}

CUMULO_ON_CPU_AND_GPU(ParticleMotionTest);

}  // namespace
}  // namespace cumulo
