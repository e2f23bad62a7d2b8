#include "tests/oracle/population_solver.h"

#include <gtest/gtest.h>

#include <complex>
#include <numbers>

namespace cumulo {
namespace {

constexpr int kSize = 32, kSteps = 200;
constexpr double kViscosity = 0.02, kWaveNumber = 2 * std::numbers::pi / kSize;

// The complex factor by which a shear wave along `wave`, on a uniform `stream`, changes in kSteps.
std::complex<double> Gain(const Int3& wave, const Vec3& polarization, const Vec3& stream) {
  const Int3 size = {wave[0] ? kSize : 1, wave[1] ? kSize : 1, wave[2] ? kSize : 1};
  PopulationSolver solver(size, kViscosity);
  const auto for_each_cell = [&](const auto& visit) {
    for (int i = 0; i < size[0] * size[1] * size[2]; ++i) {
      const Int3 cell = {i % size[0], i / size[0] % size[1], i / size[0] / size[1]};
      visit(cell, kWaveNumber * Dot(Vec3::From(cell), Vec3::From(wave)));
    }
  };
  const auto advance_and_measure = [&] {
    for (int step = 0; step < kSteps; ++step) solver.Step();
    std::complex<double> mode;
    for_each_cell([&](const Int3& cell, double phase) {
      mode += Dot(solver.velocity(cell), polarization) * std::polar(1.0, -phase);
    });
    return mode;
  };
  for_each_cell([&](const Int3& cell, double phase) {
    solver.Set(cell, 1, stream + 1e-4 * std::cos(phase) * polarization);
  });
  // The first stretch lets the viscous stress build up.
  const std::complex<double> before = advance_and_measure();
  return advance_and_measure() / before;
}

double Viscosity(const Int3& wave, const Vec3& polarization, const Vec3& stream) {
  const double k = kWaveNumber * Norm(Vec3::From(wave));
  return -std::log(std::abs(Gain(wave, polarization, stream))) / (k * k * kSteps);
}

TEST(PopulationSolver, KeepsAUniformFlow) {
  PopulationSolver solver({1, 1, 1}, kViscosity);
  const Vec3 velocity = {0.1, -0.05, 0.02};
  solver.Set({0, 0, 0}, 1.25, velocity);
  for (int step = 0; step < 10; ++step) solver.Step();
  EXPECT_NEAR(solver.density({0, 0, 0}), 1.25, 1e-14);
  EXPECT_LT(Norm(solver.velocity({0, 0, 0}) - velocity), 1e-14);
}

TEST(PopulationSolver, AShearWaveDecaysAtTheViscousRate) {
  EXPECT_NEAR(Viscosity({1, 0, 0}, {0, 1, 0}, {}) / kViscosity, 1, 0.01);
  EXPECT_NEAR(Viscosity({0, 1, 0}, {0, 0, 1}, {}) / kViscosity, 1, 0.01);
  EXPECT_NEAR(Viscosity({0, 0, 1}, {1, 0, 0}, {}) / kViscosity, 1, 0.01);
  EXPECT_NEAR(Viscosity({1, 1, 0}, {1, -1, 0}, {}) / kViscosity, 1, 0.02);
}

TEST(PopulationSolver, AStreamCarriesAWaveAlong) {
  EXPECT_NEAR(std::arg(Gain({1, 0, 0}, {0, 1, 0}, {0.05, 0, 0})), -0.05 * kWaveNumber * kSteps,
              1e-3);
}

// A diagonal wave strains the normal stresses. Without the Galilean correction the error is 4.4%.
TEST(PopulationSolver, AStreamDoesNotChangeTheViscosity) {
  EXPECT_NEAR(
      Viscosity({1, 0, 1}, {1, 0, -1}, {0.1, 0, 0.1}) / Viscosity({1, 0, 1}, {1, 0, -1}, {}), 1,
      0.005);
}

}  // namespace
}  // namespace cumulo
