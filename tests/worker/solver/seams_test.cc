#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <numbers>

#include "tests/worker/solver/bench.h"
#include "worker/kernels/kernel.h"

namespace cumulo {
namespace {

std::string CellsAMetre(int cells) { return absl::StrFormat("domain.cell_size=1 / %d", cells); }

class SeamTest : public DeviceTest {
 protected:
  struct Errors {
    double velocity = 0, pressure = 0;
  };

  // Wipes a level, fills it from the other, and compares that with its start. Both are shares of
  // the start's largest value.
  Errors Refill(const std::string& yaml, const Settings& settings, int number) {
    Bench bench(device(), yaml, settings);
    Level& level = bench.nest.levels()[number];
    std::vector<CellId> ids;
    (number == 0 ? level.setup().from_finer : level.setup().from_coarser)
        .ForEachTarget([&](CellId /*source*/, CellId id) { ids.push_back(id); });
    EXPECT_GT(ids.size(), 8);
    const Buffer cells(device(), ids);
    const auto read = [&] {
      Buffer<Flow<float>> flows(device(), ids.size());
      device().Launch(level.Read(cells, std::ssize(ids), flows));
      std::vector<Flow<float>> values(ids.size());
      flows.Download(values);
      return values;
    };
    const auto start = read();
    level.Clear();
    level.FillFrom(bench.nest.levels()[1 - number], 0);
    const auto filled = read();
    Errors errors, sizes = {1e-20, 1e-20};
    const auto raise = [](double& most, double value) { most = std::max(most, std::abs(value)); };
    for (size_t i = 0; i < ids.size(); ++i) {
      raise(sizes.pressure, start[i].excess_density);
      raise(errors.pressure, filled[i].excess_density - start[i].excess_density);
      for (int axis = 0; axis < 3; ++axis) {
        raise(sizes.velocity, start[i].velocity[axis]);
        raise(errors.velocity, filled[i].velocity[axis] - start[i].velocity[axis]);
      }
    }
    return {errors.velocity / sizes.velocity, errors.pressure / sizes.pressure};
  }

  double VelocityError(const std::string& yaml, const Settings& settings, const Exact& exact) {
    Bench bench(device(), yaml, settings);
    bench.nest.Advance(bench.setup.plan.steps);
    return bench.Error(v1::QUANTITY_VELOCITY, exact);
  }
};

// The velocity has no divergence.
constexpr char kQuadraticFlow[] = R"yaml(
domain: {min: [-1, -1, -1], max: [1, 1, 1], cell_size: 0.125}
fluid: {density: 1, kinematic_viscosity: 0.01}
boundaries: {x_min: wall, x_max: wall, y_min: wall, y_max: wall, z_min: wall, z_max: wall}
refinement: [{level: 1, box: {min: [-0.4, -0.3, -0.2], max: [0.3, 0.2, 0.4]}}]
initial:
  velocity:
    - x^2 + 2 * y^2 - z^2 + x * z + y * z + 0.3
    - 3 * x^2 - 2 * x * y + y^2 + z^2 - x
    - y^2 - x^2 - 2 * y * z - z^2 / 2 + x * y
time: {end: 1}
)yaml";

TEST_P(SeamTest, AQuadraticVelocityCrossesExactlyEitherWay) {
  const Settings flat = {"domain={min: [-1, -1], max: [1, 1], cell_size: 0.125}",
                         "boundaries={x_min: wall, x_max: wall, y_min: wall, y_max: wall}",
                         "refinement[0].box={min: [-0.4, -0.3], max: [0.3, 0.2]}",
                         "initial.velocity=[x^2 + 2 * y^2 - 2 * x * y, y^2 - 2 * x * y - x^2]"};
  const Settings at_a_wall = {"refinement[0].box.min=[-0.4, -0.3, -1]"};
  for (const Settings& settings : {Settings{},
                                   flat,
                                   at_a_wall,
                                   {"solver.precision=double"},
                                   {"solver.collision=trt"},
                                   {"solver.turbulence=smagorinsky"}}) {
    for (const int level : {0, 1}) {
      EXPECT_LT(Refill(kQuadraticFlow, settings, level).velocity, 1e-5)
          << level << testing::PrintToString(settings);
    }
  }
}

// Trilinear interpolation alone is 1% off here.
TEST_P(SeamTest, AStagnationPointsPressureCrossesExactlyEitherWay) {
  for (const int level : {0, 1}) {
    const Settings settings = {
        "initial={velocity: [x, y, -2 * z], pressure: -(x^2 + y^2 + 4 * z^2) / 2}"};
    EXPECT_LT(Refill(kQuadraticFlow, settings, level).pressure, 1e-4) << level;
  }
}

constexpr char kRefinedChannel[] = R"yaml(
domain: {min: [0, 0], max: [1, 1], cell_size: 1 / 16, periodic: [x]}
fluid: {density: 1, kinematic_viscosity: 0.1}
boundaries: {y_min: wall, y_max: wall}
acceleration: [0.8, 0]
refinement: [{level: 1, box: {min: [0.25, 0], max: [0.75, 0.25]}}]
time: {end: 15}
solver: {mach: 0.3}
)yaml";

TEST_P(SeamTest, PoiseuilleFlowCrossesAtSecondOrder) {
  const Exact exact = [](const Vec3& at) { return Components{4 * at.y * (1 - at.y), 0, 0}; };
  for (const std::string box :
       {"{min: [0.25, 0], max: [0.75, 0.25]}", "{min: [0.25, 0], max: [0.5, 1]}",
        "{min: [0, 0], max: [1, 0.25]}"}) {
    const auto error = [&](int cells) {
      return VelocityError(kRefinedChannel, {"refinement[0].box=" + box, CellsAMetre(cells)},
                           exact);
    };
    const double coarse = error(16), fine = error(32);
    EXPECT_LT(fine, 1e-3) << box;
    EXPECT_GT(coarse / fine, 3.5) << box << coarse;
  }
}

// An array of vortices, which a stream carries through the finer cells and a whole period.
constexpr char kPassingVortex[] = R"yaml(
domain: {min: [0, 0], max: [1, 1], cell_size: 1 / 32, periodic: [x, y]}
fluid: {density: 1, kinematic_viscosity: 0.002}
refinement: [{level: 1, box: {min: [0.25, 0.125], max: [0.75, 0.625]}}]
initial:
  velocity: ["1 - 0.2 * cos(2*pi*x) * sin(2*pi*y)", "0.2 * sin(2*pi*x) * cos(2*pi*y)"]
  pressure: -(cos(4*pi*x) + cos(4*pi*y)) / 100
time: {end: 1}
)yaml";

constexpr double kWaveNumber = 2 * std::numbers::pi;
double VortexSpeed() { return 0.2 * std::exp(-2 * kWaveNumber * kWaveNumber * 0.002); }

Components PassedVortex(const Vec3& point) {
  const Vec3 at = kWaveNumber * point;
  return {1 - VortexSpeed() * std::cos(at.x) * std::sin(at.y),
          VortexSpeed() * std::sin(at.x) * std::cos(at.y), 0};
}

TEST_P(SeamTest, AVortexCrossesAtSecondOrder) {
  const auto error = [&](int cells) {
    return VelocityError(kPassingVortex,
                         {CellsAMetre(cells), absl::StrCat("solver.mach=3.2 / ", cells)},
                         PassedVortex);
  };
  const double coarse = error(32), fine = error(64);
  EXPECT_LT(fine, 1e-3);
  EXPECT_GT(coarse / fine, 3.5) << coarse;
}

TEST_P(SeamTest, VorticityHasNoSeam) {
  const double peak = 2 * kWaveNumber * VortexSpeed();
  const auto error = [&](const Settings& settings) {
    Bench bench(device(), kPassingVortex, settings);
    bench.nest.Advance(bench.setup.plan.steps);
    return bench.Error(v1::QUANTITY_VORTICITY, [&](const Vec3& at) {
      return Components{0, 0, peak * std::cos(kWaveNumber * at.x) * std::cos(kWaveNumber * at.y)};
    });
  };
  const double refined = error({CellsAMetre(64)});
  EXPECT_LT(refined, 0.01 * peak);
  EXPECT_LT(refined, 2 * error({CellsAMetre(64), "refinement=null"}));
}

TEST_P(SeamTest, EveryModelAndFormatCarriesTheVortexAcross) {
  for (const std::string solver :
       {"single_rate: true", "collision: cumulant4", "collision: cumulant4_advection",
        "collision: cascaded", "collision: regularized", "collision: mrt", "collision: trt",
        "collision: bgk", "precision: mixed", "precision: double", "turbulence: smagorinsky",
        "turbulence: wale", "turbulence: qr", "turbulence: amd",
        "collision: cumulant4, precision: mixed, turbulence: wale"}) {
    Settings settings = {CellsAMetre(48), "solver={" + solver + "}"};
    const double refined = VelocityError(kPassingVortex, settings, PassedVortex);
    settings.emplace_back("refinement=null");
    // At this viscosity, TRT's third moments remember many cells of their path.
    const double allowed = solver == "collision: trt" ? 6e-3 : 3e-4;
    EXPECT_LT(refined, VelocityError(kPassingVortex, settings, PassedVortex) + allowed) << solver;
  }
}

TEST_P(SeamTest, RegionsMayCrossPeriodicFacesFillTheDomainOrNestDeeply) {
  for (const std::string regions : {"[{level: 1, box: {min: [0, 0], max: [0.2, 0.3]}}]",
                                    "[{level: 2, box: {min: [0.95, 0.4], max: [1, 0.6]}}]",
                                    "[{level: 1, box: {min: [-1, -1], max: [2, 2]}}]",
                                    "[{level: 2, box: {min: [0, 0], max: [1, 1]}}]",
                                    R"([{level: 1, box: {min: [0, 0], max: [0.49, 1]}},
    {level: 1, box: {min: [0.53, 0], max: [1, 1]}}])",
                                    "[{level: 6, box: {min: [0.4, 0.4], max: [0.401, 0.401]}}]"}) {
    EXPECT_LT(VelocityError(kPassingVortex, {"refinement=" + regions}, PassedVortex), 6e-3)
        << regions;
  }
}

TEST_P(SeamTest, ASeamAcrossALogLawAddsNoMomentumAndTakesLittle) {
  constexpr char kCoasting[] = R"yaml(
domain: {min: [0, 0], max: [5, 1], cell_size: 0.05, periodic: [x]}
fluid: {density: 1, kinematic_viscosity: 1e-4}
boundaries: {y_min: wall, y_max: wall}
refinement: [{level: 1, box: {min: [0.25, 0], max: [0.75, 1]}}]
initial: {velocity: [1, 0]}
time: {end: 20}
)yaml";
  for (const std::string viscosity : {"1e-4", "1e-6"}) {
    const auto lost = [&](Settings settings) {
      settings.push_back("fluid.kinematic_viscosity=" + viscosity);
      return 1 - Run(kCoasting, settings).summary.mean_velocity().x().last();
    };
    EXPECT_NEAR(lost({}) / lost({"refinement=null"}), 1.25, 0.25) << viscosity;
  }
}

constexpr char kRefinedCorner[] = R"yaml(
domain: {min: [0, 0], max: [2, 0.45], cell_size: 0.05}
fluid: {density: 1, kinematic_viscosity: 0.001}
boundaries: {x_min: {inlet: {velocity: [1, 0]}}, x_max: outlet, y_min: slip, y_max: wall}
refinement: [{level: 2, box: {min: [0, 0.3], max: [0.5, 1]}}]
time: {end: 16}
)yaml";

TEST_P(SeamTest, AnOutletHoldsItsPressureWhateverASeamAdds) {
  EXPECT_NEAR(Run(kRefinedCorner).Face("x_max").pressure().mean(), 0, 0.002);
}

TEST_P(SeamTest, ABeltWithItsEndsOnTwoLevelsKeepsAStreamUniform) {
  const Exact stream = [](const Vec3& /*at*/) { return Components{1, 0, 0}; };
  EXPECT_LT(
      VelocityError(kRefinedCorner,
                    {"boundaries.y_max.wall.velocity=[1, 0]", "initial.velocity=[1, 0]"}, stream),
      1e-4);
}

TEST_P(SeamTest, AClosedCavityKeepsItsMass) {
  const Outcome run = Run(R"yaml(
domain: {min: [0, 0], max: [1, 1], cell_size: 1 / 40}
fluid: {density: 1, kinematic_viscosity: 0.001}
boundaries: {x_min: wall, x_max: wall, y_min: wall, y_max: {wall: {velocity: [1, 0]}}}
refinement:
  - {level: 1, box: {min: [0, 0.7], max: [1, 1]}}
  - {level: 2, box: {min: [0.85, 0.5], max: [1, 0.8]}}
time: {end: 40}
)yaml");
  for (const v1::Sample& sample : run.samples) {
    ASSERT_NEAR(sample.monitors().mass(), 1, 1e-5) << sample.time();
  }
  EXPECT_GT(run.samples.back().monitors().kinetic_energy(), 0.03);
}

CUMULO_ON_CPU_AND_GPU(SeamTest);

}  // namespace
}  // namespace cumulo
