#include "worker/solver/eddies.h"

#include <cmath>
#include <numbers>
#include <random>

#include "common/limits.h"

namespace cumulo {
namespace {

using std::numbers::pi;

constexpr int kWaveNumbers = 64;
// The spectrum's knee times the integral length.
constexpr double kKnee = 0.747;

// The standard's distributions differ between libraries.
double Uniform(std::mt19937_64& random) { return static_cast<double>(random() >> 11) * 0x1p-53; }

Vec3 RandomDirection(std::mt19937_64& random, int dimensions) {
  const double height = dimensions == 2 ? 0 : 2 * Uniform(random) - 1;
  const double angle = 2 * pi * Uniform(random);
  const double radius = std::sqrt(1 - height * height);
  return {radius * std::cos(angle), radius * std::sin(angle), height};
}

// Each wave comes once for each axis, turned so that all components get the same energy.
Vec3 Turned(const Vec3& v, int dimensions) {
  return dimensions == 2 ? Vec3{-v.y, v.x} : Vec3{v.z, v.x, v.y};
}

Vec3 FitPeriods(Vec3 number, const Lattice& lattice) {
  for (int axis = 0; axis < lattice.dimensions; ++axis) {
    const double lowest = 2 * pi / lattice.size[axis];
    if (lattice.periodic[axis]) number[axis] = lowest * std::round(number[axis] / lowest);
  }
  return number;
}

uint32_t Turns(double radians) {
  return static_cast<uint32_t>(std::llround(radians / pi * 0x1p31));
}

}  // namespace

std::vector<Wave> MakeEddies(const Plan& plan, const Port& inlet, double lattice_speed, int level) {
  const Lattice& lattice = plan.lattice;
  const int dimensions = lattice.dimensions;
  const v1::InletTurbulence& asked = inlet.boundary.inlet().turbulence();
  const double width = WidthOf(inlet.area, dimensions);
  const double knee =
      kKnee * lattice.cell_size / (asked.has_length_scale() ? asked.length_scale() : width / 10);
  const double highest = pi / 2;
  const double lowest = std::min(std::max(knee / 4, pi * lattice.cell_size / width), highest / 2);

  std::mt19937_64 random(static_cast<uint32_t>(asked.seed()));
  std::vector<Wave> waves;
  double energy = 0;
  for (int i = 0; i < kWaveNumbers; ++i) {
    const double size = lowest * std::pow(highest / lowest, (i + 0.5) / kWaveNumbers);
    // The band that it stands for is as wide as it is large.
    const double amplitude =
        std::sqrt(std::pow(size / knee, 5) / std::pow(1 + std::pow(size / knee, 2), 17. / 6));
    Vec3 direction = RandomDirection(random, dimensions);
    Vec3 swing = Cross(direction, dimensions == 2 ? Vec3::Unit(2) : RandomDirection(random, 3));
    for (int turn = 0; turn < dimensions; ++turn) {
      direction = Turned(direction, dimensions);
      swing = Turned(swing, dimensions);
      const Vec3 number = FitPeriods(size * direction, lattice);
      const Vec3 across =
          Normalized(swing - Dot(swing, number) / std::max(Dot(number, number), 1e-30) * number);
      // Every level's share of it is a whole number, so that they stay in step.
      constexpr int kFinestSteps = 1 << kFinestLevel;
      const auto rate = static_cast<int32_t>(Turns(lattice_speed * Dot(number, inlet.normal)));
      Wave wave = {.number = {},
                   .amplitude = {},
                   .phase = Turns(2 * pi * Uniform(random)),
                   .rate = static_cast<uint32_t>(rate / kFinestSteps * (kFinestSteps >> level))};
      if (!std::isfinite(Norm(across))) continue;
      for (int axis = 0; axis < 3; ++axis) {
        wave.number[axis] = static_cast<float>(std::ldexp(number[axis], -level));
        wave.amplitude[axis] = static_cast<float>(amplitude * across[axis]);
      }
      waves.push_back(wave);
      energy += amplitude * amplitude / 2;
    }
  }
  const auto scale = static_cast<float>(asked.intensity() / std::sqrt(energy / dimensions));
  for (Wave& wave : waves) {
    for (float& component : wave.amplitude.at) component *= scale;
  }
  return waves;
}

}  // namespace cumulo
