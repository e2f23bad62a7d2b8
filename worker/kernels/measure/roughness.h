#pragma once

#include "common/cell_box.h"
#include "worker/kernels/measure/neighbours.h"
#include "worker/kernels/measure/tally.h"

namespace cumulo {

// Sums of the squares of the velocity's first and second differences, in expected speeds.
struct RoughnessTotals {
  static constexpr float kUnits = 0x1p30F;

  Total slopes, bends;
  // The bits of the largest square of a second difference, above its cell's id.
  uint64_t roughest;
};

// An item is a cell of the box.
struct SumRoughness {
  static constexpr char kName[] = "roughness";
  static constexpr int kGrain = 128;
  int64_t items;
  int64_t bytes;
  CellBox box;
  Neighbours neighbours;
  StateView state;
  BodyForce force;
  float inverse_expected_speed;
  RoughnessTotals* totals;

  template <class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    const float units = RoughnessTotals::kUnits * inverse_expected_speed * inverse_expected_speed;
    RoughnessTotals own = {};
    Lanes::ForEach(begin, end, [&](int64_t i) {
      const PlacedCell cell = {box.CellAt(i), neighbours.finder.IdOf(box.CellAt(i))};
      if (cell.id == 0) return;
      const VelocityDerivatives d = neighbours.Derivatives<Lanes>(state, force, cell);
      const auto square = [](const Slopes<float>& m) {
        return Dot(m[0], m[0]) + Dot(m[1], m[1]) + Dot(m[2], m[2]);
      };
      own.slopes += llrintf(units * square(d.along));
      own.bends += llrintf(units * square(d.bend));
      const uint64_t key = uint64_t{std::bit_cast<uint32_t>(square(d.bend))} << 32 | cell.id;
      own.roughest = key > own.roughest ? key : own.roughest;
    });
    Lanes::AtomicAdd(&totals->slopes, own.slopes);
    Lanes::AtomicAdd(&totals->bends, own.bends);
    Lanes::AtomicMax(&totals->roughest, own.roughest);
  }
};

}  // namespace cumulo
