#pragma once

#include <immintrin.h>

#include <bit>
#include <tuple>
#include <xsimd/xsimd.hpp>

#include "worker/kernels/lattice/bricks.h"
#include "worker/kernels/lattice/state.h"

namespace cumulo {

// What kernels ask of a back end, for one SIMD instruction set. A Real holds kWidth cells.
//
// The state is stored in groups of kGroup consecutive cells, with a row for each unit.
template <class Arch, class Number = float>
struct SimdLanes {
  using Scalar = Number;
  using Real = xsimd::batch<Scalar, Arch>;
  using Doubles = SimdLanes<Arch, double>;
  // An index for each lane, such as a cell's id.
  using Places = const uint32_t*;
  static constexpr int kWidth = Real::size;
  static constexpr int kGroup = xsimd::batch<float, Arch>::size;

  static BrickShape ShapeOf(const BrickView& bricks) { return bricks.shape; }
  // A kernel with kStartsEarly may begin before the launches ahead of it have ended. Until it calls
  // this, it reads only tables that never change.
  static void AwaitEarlierLaunches() {}
  static int CountBits(uint32_t bits) { return std::popcount(bits); }

  // The vector whose lane i is value(i).
  template <class F>
  static Real Make(const F& value) {
    alignas(Real) Scalar lanes[kWidth];
    for (int lane = 0; lane < kWidth; ++lane) lanes[lane] = value(lane);
    return Real::load_aligned(lanes);
  }
  // The same for several values.
  template <int kCount, class F>
  static Values<Real, kCount> Collect(const F& values) {
    alignas(Real) Scalar rows[kCount][kWidth];
    for (int lane = 0; lane < kWidth; ++lane) {
      const Values<Scalar, kCount> own = values(lane);
      Unroll<kCount>([&](auto i) { rows[i][lane] = own[i]; });
    }
    Values<Real, kCount> vectors;
    Unroll<kCount>([&](auto i) { vectors[i] = Load(rows[i]); });
    return vectors;
  }
  static Real Index() {
    return Make([](int lane) { return static_cast<Scalar>(lane); });
  }
  // True in the lanes whose bit is set.
  static auto Mask(uint32_t bits) {
    return Make([&](int lane) { return (bits & 1U << lane) != 0 ? 1.F : 0.F; }) > Real(0);
  }

  // The value in the lane that Collect or ForEach is visiting.
  static Scalar At(const Real& vector, int lane) { return Unpack(vector)[lane]; }
  static uint32_t At(Places places, int lane) { return places[lane]; }
  static CellId At(Row row, int lane) { return row.first + lane; }
  // The values in the lanes below and above. The ends are those of a row of `count` lanes.
  static Values<Real, 2> Beside(const Real& own, Scalar before, Scalar after, int count) {
    Scalar line[kWidth + 2] = {before};
    Store(line + 1, own);
    line[count + 1] = after;
    return {Load(line), Load(line + 2)};
  }

  template <class T>
  static Real Load(const T* from) {
    if constexpr (std::is_same_v<T, Scalar>) {
      return Real::load_unaligned(from);
    } else {
      return Make([&](int lane) { return from[lane]; });
    }
  }
  static void Store(Scalar* to, const Real& value) { value.store_unaligned(to); }
  static void Store(Scalar* by_cell, Row row, const Real& value) {
    Store(by_cell + row.first, value);
  }
  // Stores past the caches, without first reading the line. `to` is aligned.
  static void Stream(Scalar* to, const Real& value) {
    auto* floats = reinterpret_cast<float*>(to);
    if constexpr (kGroup == 16) {
      _mm512_stream_ps(floats, std::bit_cast<__m512>(value));
    } else if constexpr (kGroup == 8) {
      _mm256_stream_ps(floats, std::bit_cast<__m256>(value));
    } else {
      _mm_stream_ps(floats, std::bit_cast<__m128>(value));
    }
  }
  static Places LoadPlaces(const uint32_t* from) { return from; }
  template <class T>
  static Real Gather(const T* values, Places places) {
    return Make([&](int lane) { return values[places[lane]]; });
  }

  // A cell's first unit, in a state of `units` a cell. Its others follow kGroup apart.
  static Scalar* FirstUnit(const void* state, int units, size_t cell) {
    return static_cast<Scalar*>(const_cast<void*>(state)) + cell / kGroup * (kGroup * units) +
           cell % kGroup;
  }

  // These move all units of one cell, a Row or Places, or else the first four.
  template <int kCount>
  static Values<Scalar, kCount> LoadUnits(const void* state, int units, CellId cell) {
    Values<Scalar, kCount> values;
    Unroll<kCount>([&](auto i) { values[i] = FirstUnit(state, units, cell)[i * kGroup]; });
    return values;
  }
  template <int kCount>
  static Values<Real, kCount> LoadUnits(const void* state, int units, Row row) {
    Values<Real, kCount> values;
    Unroll<kCount>(
        [&](auto i) { values[i] = Load(FirstUnit(state, units, row.first) + i * kGroup); });
    return values;
  }
  template <int kCount>
  static Values<Real, kCount> LoadUnits(const void* state, int units, Places cells) {
    if (IsRow(cells)) return LoadUnits<kCount>(state, units, Row{cells[0]});
    return Collect<kCount>([&](int lane) { return LoadUnits<kCount>(state, units, cells[lane]); });
  }
  template <int kCount>
  static void StoreUnits(void* state, int units, CellId cell,
                         const Values<Scalar, kCount>& values) {
    Unroll<kCount>([&](auto i) { FirstUnit(state, units, cell)[i * kGroup] = values[i]; });
  }
  // Skips id 0.
  template <int kCount>
  static void StoreUnits(void* state, int units, Places cells, const Values<Real, kCount>& values) {
    alignas(Real) Scalar group[kCount * kGroup];
    const bool whole = IsRow(cells);
    Scalar* to = whole ? FirstUnit(state, units, cells[0]) : group;
    Unroll<kCount>([&](auto i) { Store(to + i * kGroup, values[i]); });
    for (CellId lane = 0; !whole && lane < kWidth; ++lane) {
      if (cells[lane] != 0)
        StoreUnits(state, units, cells[lane], LoadUnits<kCount>(group, 0, lane));
    }
  }

  // These ask for memory that is wanted soon. GCC drops __builtin_prefetch from a function that
  // does nothing else.
  static void Prefetch(const void* line) {
    asm volatile("prefetcht0 %0" : : "m"(*static_cast<const char*>(line)));
  }
  template <int kUnits>
  static void PrefetchUnits(const void* state, CellId cell) {
    constexpr int kStep = std::max<int>(64 / sizeof(Scalar), kGroup);
    Unroll<(kUnits * kGroup + kStep - 1) / kStep>(
        [&](auto i) { Prefetch(FirstUnit(state, kUnits, cell) + i * kStep); });
  }
  template <int kUnits>
  static void PrefetchUnits(const void* state, Places cells) {
    for (const int lane : {0, kWidth / 2}) PrefetchUnits<kUnits>(state, cells[lane]);
  }

  // Calls visit(i) for each i in a range.
  template <class F>
  static void ForEach(int64_t begin, int64_t end, const F& visit) {
    for (int64_t i = begin; i < end; ++i) visit(i);
  }
  // Calls visit(Scalar...) for each lane of the vectors.
  template <class F, class... Reals>
  static void EachLane(const F& visit, const Reals&... vectors) {
    const auto each = [&](const auto&... lanes) {
      for (int lane = 0; lane < kWidth; ++lane) visit(lanes[lane]...);
    };
    each(Unpack(vectors)...);
  }

  // These take what EachLane's visitor has gathered.
  static void AtomicAdd(uint64_t* target, uint64_t value) {
    __atomic_fetch_add(target, value, __ATOMIC_RELAXED);
  }
  // For a lane on its own, inside ForEach.
  static void AtomicAddAlone(uint64_t* target, uint64_t value) { AtomicAdd(target, value); }
  static void AtomicMax(uint64_t* target, uint64_t value) {
    uint64_t seen = 0;
    while (seen < value && !__atomic_compare_exchange_n(target, &seen, value, false,
                                                        __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
  }

 private:
  static Values<Scalar, kWidth> Unpack(const Real& vector) {
    Values<Scalar, kWidth> lanes;
    Store(lanes.at, vector);
    return lanes;
  }

  static bool IsRow(const CellId* cells) {
    uint32_t differences = cells[0] % kWidth;
    for (int lane = 0; lane < kWidth; ++lane) differences |= cells[lane] ^ (cells[0] + lane);
    return differences == 0;
  }
};

}  // namespace cumulo
