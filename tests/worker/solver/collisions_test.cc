#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <complex>
#include <numbers>

#include "tests/worker/solver/bench.h"

namespace cumulo {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;
constexpr std::array kCollisions = {"collision: cumulant",  "single_rate: true",
                                    "collision: cumulant4", "collision: cumulant4_advection",
                                    "collision: cascaded",  "collision: regularized",
                                    "collision: mrt",       "collision: trt",
                                    "collision: bgk"};

// A weak vortex on a drift. With b = 0 it is a shear wave.
constexpr char kDriftingVortex[] = R"yaml(
parameters: {a: 0.01, b: 1, drift: 0}
domain: {min: [0, 0], max: [1, 1], cell_size: 0.0625, periodic: [x, y]}
fluid: {density: 1, kinematic_viscosity: 0.004}
initial:
  velocity: ["drift - a * b * cos(2*pi*x) * sin(2*pi*b*y)", "a * sin(2*pi*x) * cos(2*pi*b*y)"]
  pressure: -a^2 * b * (cos(4*pi*x) + cos(4*pi*y)) / 4
time: {end: 2}
)yaml";

class CollisionTest : public DeviceTest {
 protected:
  struct Errors {
    double viscosity, speed;
  };

  // From the change in the wave's amplitude and phase over the second half of a run, which the
  // start has no part in.
  Errors WaveErrors(const std::string& solver, int cells, double b, double drift,
                    double viscosity) {
    const v1::Case spec = ParseCase(
        kDriftingVortex, {absl::StrCat("solver={", solver, "}"),
                          absl::StrFormat("parameters={a: 0.01, b: %g, drift: %g}", b, drift),
                          absl::StrFormat("fluid.kinematic_viscosity=%g", viscosity),
                          absl::StrFormat("domain.cell_size=%.17g", 1. / cells)});
    Bench bench(device(), spec);
    const int64_t steps = bench.setup.plan.steps / 2;
    std::array<std::complex<double>, 2> waves;
    for (std::complex<double>& wave : waves) {
      bench.nest.Advance(steps);
      ForEachFluidCell(bench.Flow(), [&](const Int3&, const Vec3& p, const Vec3& u, double) {
        wave += u.y * std::cos(kTurn * b * p.y) * std::polar(1., kTurn * p.x);
      });
    }
    const double time = bench.setup.plan.TimeOf(steps);
    const std::complex<double> change =
        std::log(waves[1] / waves[0] * std::polar(1., -kTurn * drift * time)) / time;
    return {-change.real() / (kTurn * kTurn * (1 + b * b) * viscosity) - 1, change.imag() / kTurn};
  }
};

TEST_P(CollisionTest, EachDampsAShearWaveAtSecondOrderOrBetter) {
  for (const char* collision : kCollisions) {
    // The lattice viscosity stays the same, as the viscosity sets the time step.
    const double coarse = WaveErrors(collision, 16, 0, 0, 0.02).viscosity;
    const double fine = WaveErrors(collision, 32, 0, 0, 0.02).viscosity;
    EXPECT_LT(std::abs(fine), 4e-3) << collision;
    EXPECT_GT(std::abs(coarse / fine), 3.7) << collision;
  }
}

TEST_P(CollisionTest, ADriftChangesNoDecayAndCarriesTheVortex) {
  for (const char* collision : {"collision: cumulant", "collision: cumulant4"}) {
    for (const double b : {0, 1}) {
      const std::string solver = absl::StrCat(collision, ", mach: 0.2");
      const Errors drifting = WaveErrors(solver, 64, b, 1, 0.002);
      EXPECT_LT(std::abs(drifting.viscosity), 4e-3) << collision << b;
      EXPECT_LT(std::abs(drifting.speed), 1e-3) << collision << b;
    }
  }
}

TEST_P(CollisionTest, K17sViscosityIsOfFourthOrderAtAnyBulkViscosity) {
  for (const char* bulk : {"1", "5"}) {
    const std::string solver = absl::StrCat(
        "collision: cumulant4, limiter: 0, precision: double, bulk_viscosity_factor: ", bulk);
    for (const double b : {0, 1}) {
      // The lattice viscosity is 0.004 in both. Its square leaves an error of second order.
      const double coarse = WaveErrors(solver + ", mach: 8e-4", 32, b, 0, 0.0025).viscosity;
      const double fine = WaveErrors(solver + ", mach: 4e-4", 64, b, 0, 0.0025).viscosity;
      EXPECT_NEAR(std::log2(coarse / fine), 4, 0.4) << bulk << " " << b << " " << fine;
    }
  }
}

TEST_P(CollisionTest, CorrectedAdvectionIsOfFourthOrder) {
  const auto order = [&](const std::string& collision) {
    const std::string solver = "limiter: 0, precision: double, collision: " + collision;
    return std::log2(std::abs(WaveErrors(solver + ", mach: 0.04", 16, 1, 1, 1e-3).speed /
                              WaveErrors(solver + ", mach: 0.02", 32, 1, 1, 1e-3).speed));
  };
  EXPECT_NEAR(order("cumulant4"), 2, 0.3);
  EXPECT_GT(order("cumulant4_advection"), 3.7);
}

TEST_P(CollisionTest, SoundDecaysWithTheBulkViscosity) {
  for (const double factor : {1, 4}) {
    Bench bench(
        device(),
        ParseCase(
            R"yaml(
domain: {min: [0, 0], max: [256, 2], cell_size: 1, periodic: [x, y]}
fluid: {density: 1, kinematic_viscosity: 0.1}
initial: {velocity: [sin(2*pi*x/256), 0]}
time: {end: 1000})yaml",
            {absl::StrFormat("solver={collision: cumulant4, mach: 0.01, bulk_viscosity_factor: %g}",
                             factor)}));
    const Plan& plan = bench.setup.plan;
    const auto energy = [&] {
      double sum = 0;
      ForEachFluidCell(bench.Flow(), [&](const Int3&, const Vec3&, const Vec3& u, double p) {
        sum +=
            std::pow(u.x / plan.units.velocity(), 2) + std::pow(plan.units.ExcessDensity(p), 2) / 3;
      });
      return sum;
    };
    // Four periods.
    constexpr int kSteps = 1774;
    const double first = energy();
    bench.nest.Advance(kSteps);
    EXPECT_NEAR(std::log(first / energy()) / kSteps / std::pow(kTurn / 256, 2) /
                    (4 * plan.viscosity / 3 + factor / 9),
                1, 0.01)
        << factor;
  }
}

TEST_P(CollisionTest, K17IsStableAtAnyViscosityAndEddyViscosity) {
  for (const char* collision : {"cumulant4", "cumulant4_advection"}) {
    for (const char* viscosity : {"1e-9", "0.01", "1"}) {
      for (const char* constant : {"0", "0.4", "2"}) {
        const Outcome run =
            Run(R"yaml(
domain: {min: [0, 0, 0], max: [1, 1, 1], cell_size: 0.1, periodic: [x, y, z]}
initial: {velocity: [sin(2*pi*y) + cos(4*pi*z), sin(2*pi*z + 1), cos(2*pi*x) * sin(4*pi*y)]}
time: {end: 0.3})yaml",
                {absl::StrCat("fluid={density: 1, kinematic_viscosity: ", viscosity, "}"),
                 absl::StrCat("time.end=", viscosity == std::string("1") ? 0.2 : 4),
                 absl::StrCat("solver={turbulence: smagorinsky, collision: ", collision,
                              ", turbulence_constant: ", constant, "}")});
        EXPECT_LT(run.samples.back().monitors().kinetic_energy(),
                  run.samples.front().monitors().kinetic_energy());
      }
    }
  }
}

TEST_P(CollisionTest, EachAgreesWithTheDefaultBetweenEveryKindOfBoundary) {
  const auto drag = [&](const std::string& solver) {
    return Run(kBusy, {"domain.cell_size=0.05", "fluid.kinematic_viscosity=0.02", "time.end=1",
                       absl::StrCat("solver={", solver, "}")})
        .Body("total")
        .force_x()
        .mean();
  };
  // The ball is eight cells across. The validation flows hold each to a published drag.
  const double usual = drag("");
  for (const char* collision : kCollisions)
    EXPECT_NEAR(drag(collision) / usual, 1, 0.1) << collision;
  for (const char* collision : {"cumulant", "cumulant4", "trt"}) {
    const double single = drag(absl::StrCat("collision: ", collision));
    EXPECT_NEAR(drag(absl::StrCat("precision: double, collision: ", collision)) / single, 1, 1e-5);
    EXPECT_NEAR(drag(absl::StrCat("precision: mixed, collision: ", collision)) / single, 1, 3e-4);
  }
}

// The partial sums at the faces are a hundred times the stress that would show here.
TEST_P(CollisionTest, MixedPrecisionAddsNoFrictionToASlipFace) {
  const Flows flows = Fields(R"(
domain: {min: [0, 0, 0], max: [40, 12, 3], cell_size: 1, periodic: [x, z]}
fluid: {density: 1, kinematic_viscosity: 0.01}
boundaries: {y_min: slip, y_max: slip}
initial: {velocity: [1, 0, 0.3]}
solver: {precision: mixed}
time: {end: 100})");
  EXPECT_LT(RelativeError(flows.last, [](const Vec3&) { return Vec3{1, 0, 0.3}; }), 2e-6);
}

TEST_P(CollisionTest, EachPrecisionKeepsAWeakWave) {
  for (const char* precision : {"single", "mixed", "double"}) {
    const Flows flows = Fields(kDriftingVortex,
                               {"parameters={a: 1e-4, b: 0, drift: 1}", "domain.cell_size=0.015625",
                                absl::StrCat("solver.precision=", precision)});
    double wave = 0;
    ForEachFluidCell(flows.last, [&](const Int3&, const Vec3& p, const Vec3& u, double) {
      wave += 2 * u.y * std::sin(kTurn * p.x) / (64 * 64);
    });
    EXPECT_NEAR(wave / (1e-4 * std::exp(-2 * 0.004 * kTurn * kTurn)), 1, 1e-3) << precision;
  }
}

TEST_P(CollisionTest, AFlowThatDivergesFailsInEachPrecision) {
  for (const char* precision : {"single", "mixed", "double"}) {
    EXPECT_THAT(
        Simulate(device(),
                 ParseCase(kBusy,
                           {"domain.cell_size=0.1", "time.end=50", "fluid.kinematic_viscosity=1e-9",
                            absl::StrCat("solver={collision: bgk, turbulence: none, precision: ",
                                         precision, "}")})),
        FailsWith("diverged"));
  }
}

CUMULO_ON_CPU_AND_GPU(CollisionTest);

}  // namespace
}  // namespace cumulo
