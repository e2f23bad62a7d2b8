#pragma once

#include <bit>

#include "worker/kernels/lattice/storage.h"
#include "worker/kernels/measure/tally.h"

namespace cumulo {

// Sums over all fluid cells. Velocities are in units of the expected speed.
struct MonitorTotals {
  static constexpr float kUnitsOfSpeed = 0x1p24F;
  static constexpr float kUnitsOfDensity = 0x1p32F;
  // The square of the speed in a cell that holds no valid flow.
  static constexpr float kBroken = 1e30F;

  Total excess_density;
  Total speed_squared;
  Total velocity[3];
  // The bits of the largest squared speed, in lattice units, above its cell's id.
  uint64_t fastest;
};

// An item is a slot.
struct SumMonitors {
  static constexpr char kName[] = "monitors";
  static constexpr int kGrain = 1;
  int64_t items;
  int64_t bytes;
  BrickView bricks;
  StateView state;
  BodyForce force;
  float inverse_expected_speed;
  MonitorTotals* totals;

  template <class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    using R = typename Lanes::Real;
    const float per_speed = MonitorTotals::kUnitsOfSpeed * inverse_expected_speed;
    Tally<Lanes> density;
    Tally<Lanes> energy;
    Tally<Lanes> velocity[3];
    uint64_t fastest = 0;
    for (int64_t slot = begin; slot < end; ++slot) {
      const BrickSums<R> sums = SumBrick<Lanes>(slot);
      density.Add(&totals->excess_density, R(MonitorTotals::kUnitsOfDensity) * sums.density);
      energy.Add(&totals->speed_squared, R(per_speed * inverse_expected_speed) * sums.squares);
      Unroll<3>([&](auto axis) {
        velocity[axis].Add(&totals->velocity[axis], R(per_speed) * sums.velocity[axis]);
      });
      const uint64_t first_cell = slot * bricks.shape.cells();
      const auto keep_fastest = [&](float square, float place) {
        const uint64_t bits = std::bit_cast<uint32_t>(square);
        const uint64_t key = (bits << 32) + first_cell + static_cast<int>(place);
        fastest = key > fastest ? key : fastest;
      };
      Lanes::EachLane(keep_fastest, sums.peak, sums.peak_place + Lanes::Index());
    }
    density.Flush();
    energy.Flush();
    Unroll<3>([&](auto axis) { velocity[axis].Flush(); });
    Lanes::AtomicMax(&totals->fastest, fastest);
  }

  template <class R>
  struct BrickSums {
    R density, squares, peak, peak_place;
    Vector<R> velocity;
  };

  template <class Lanes, class R = typename Lanes::Real>
  CUMULO_INLINE BrickSums<R> SumBrick(int64_t slot) const {
    BrickSums<R> sums = {R(0), R(0), R(0), R(0), Vector<R>::Zero()};
    const BrickShape shape = Lanes::ShapeOf(bricks);
    for (int y = 0; y < shape.height; ++y) {
      for (int x = 0; x < shape.width; x += Lanes::kWidth) {
        const int place = y * shape.width + x;
        const Row row = {static_cast<CellId>(slot * shape.cells() + place)};
        Flow<R> flow = FlowOf(LoadConserved<Lanes>(state, row), force);
        const auto fluid = Lanes::Mask(FluidFrom(bricks.fluid, shape, slot, y, x));
        Unroll<3>([&](auto axis) {
          flow.velocity[axis] = Select(fluid, flow.velocity[axis], R(0));
          sums.velocity[axis] += flow.velocity[axis];
        });
        const R density = Select(fluid, flow.excess_density, R(0));
        const R square = Dot(flow.velocity, flow.velocity);
        sums.density += density;
        sums.squares += square;
        // NaN fails the comparison.
        const R ranked =
            Select(Fma(density, density, square) < R(1), square, R(MonitorTotals::kBroken));
        sums.peak_place = Select(ranked > sums.peak, R(static_cast<float>(place)), sums.peak_place);
        sums.peak = AtLeast(ranked, sums.peak);
      }
    }
    return sums;
  }
};

}  // namespace cumulo
