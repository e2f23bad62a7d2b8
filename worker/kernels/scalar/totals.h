#pragma once

#include <bit>

#include "worker/kernels/lattice/state.h"
#include "worker/kernels/measure/tally.h"

namespace cumulo {

// Fixed-point units in a content of 1 in a cell of the coarsest level.
inline constexpr float kContentUnits = 0x1p38F;

// Sums over a patch and over the steps of a level.
struct ScalarPatchTotals {
  // In an area of 1 on that level.
  static constexpr float kAreaUnits = 0x1p24F;

  // What the fluid gains, in kContentUnits.
  Total gain;
  Total area, value_times_area;
};

// The sum and the ends of some values. All zeros stand for none.
struct ValueTotals {
  // Bits that order as the values do.
  static constexpr uint64_t KeyOf(float value) {
    const auto bits = std::bit_cast<uint32_t>(value);
    return bits >> 31 != 0 ? ~bits : bits | 1U << 31;
  }
  static constexpr float ValueOf(uint64_t key) {
    return std::bit_cast<float>(
        static_cast<uint32_t>((key >> 31 & 1) != 0 ? key ^ 1U << 31 : ~key));
  }

  CUMULO_INLINE void Add(double units, float value) {
    sum += llrint(units);
    highest = KeyOf(value) > highest ? KeyOf(value) : highest;
    negated_lowest = KeyOf(-value) > negated_lowest ? KeyOf(-value) : negated_lowest;
  }
  template <class Lanes>
  CUMULO_INLINE void AddTo(ValueTotals& all) const {
    Lanes::AtomicAdd(&all.sum, sum);
    Lanes::AtomicAdd(&all.room, room);
    Lanes::AtomicMax(&all.highest, highest);
    Lanes::AtomicMax(&all.negated_lowest, negated_lowest);
  }

  Total sum;
  // Of a scalar in the fluid, the sum of the cells' leeway.
  Total room;
  uint64_t highest, negated_lowest;
};

// A curved wall's links let some fluid through, and the scalar with it. What all walls gain so is
// taken back in the next step of the coarsest level, from the cells that have room for it.
struct LeakAccount {
  // What the fluid has gained, and the sum of the cells' leeway.
  Total gain, room;
};

// The share of its leeway that each cell adds to make up for what is missing, as far as is safe.
CUMULO_INLINE float ShareToReturn(double missing, Total leeway) {
  constexpr float kMost = 0.25F;
  return AtMost(AtLeast(static_cast<float>(missing / (Signed(leeway) + 1)), -kMost), kMost);
}

// What all levels note of one scalar.
struct ScalarBooks {
  // They take turns: one is read, the next is added to, and the third is cleared.
  LeakAccount leaks[3];
  // Through the surfaces and from the sources, since it was last weighed.
  Total gained;
  // For SettleBooks.
  ValueTotals found;
  double wanted;
  float share;
};

// A level's view of them.
struct Ledger {
  ScalarBooks* books;
  Clock clock;
  int level;
  // Fixed-point units in a content of 1 on that level.
  float units;

  CUMULO_INLINE int64_t coarsest_step() const { return clock.step() >> level; }
  CUMULO_INLINE LeakAccount& Leaks(int turns_on) const {
    return books->leaks[(coarsest_step() + turns_on) % 3];
  }
};

}  // namespace cumulo
