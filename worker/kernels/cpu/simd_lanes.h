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
// The state is stored in groups of kWidth consecutive cells, one vector for each word.
template <class Arch>
struct SimdLanes {
  using Real = xsimd::batch<float, Arch>;
  using Places = const uint32_t*;
  static constexpr int kWidth = Real::size;

  static BrickShape ShapeOf(const BrickView& bricks) { return bricks.shape; }
  // A kernel with kStartsEarly may begin before the launches ahead of it have ended. Until it calls
  // this, it reads only tables that never change.
  static void AwaitEarlierLaunches() {}
  static int CountBits(uint32_t bits) { return std::popcount(bits); }

  // The vector whose lane i is value(i).
  template <class F>
  static Real Make(const F& value) {
    alignas(Real) float lanes[kWidth];
    for (int lane = 0; lane < kWidth; ++lane) lanes[lane] = value(lane);
    return Real::load_aligned(lanes);
  }
  static Real Index() {
    return Make([](int lane) { return static_cast<float>(lane); });
  }
  // True in the lanes whose bit is set.
  static auto Mask(uint32_t bits) {
    return Make([&](int lane) { return (bits & 1U << lane) != 0 ? 1.F : 0.F; }) > Real(0);
  }

  static Real Load(const float* from) { return Real::load_unaligned(from); }
  static void Store(float* to, const Real& value) { value.store_unaligned(to); }
  // Stores past the caches, without first reading the line. `to` is aligned.
  static void Stream(float* to, const Real& value) {
    if constexpr (kWidth == 16) {
      _mm512_stream_ps(to, value);
    } else if constexpr (kWidth == 8) {
      _mm256_stream_ps(to, value);
    } else {
      _mm_stream_ps(to, value);
    }
  }
  static Places LoadPlaces(const uint32_t* from) { return from; }
  static Real Gather(const float* values, Places places) {
    return Make([&](int lane) { return values[places[lane]]; });
  }

  // Where a cell's first word is. Its others follow kWidth apart.
  template <class Model>
  static size_t Offset(size_t cell) {
    return cell / kWidth * (kWidth * Model::kWords) + cell % kWidth;
  }

  template <class Model>
  static State<Model, float> LoadCell(const float* state, CellId cell) {
    State<Model, float> words;
    Unroll<Model::kWords>([&](auto i) { words[i] = state[Offset<Model>(cell) + i * kWidth]; });
    return words;
  }
  template <class Model>
  static void StoreCell(float* state, CellId cell, const State<Model, float>& words) {
    Unroll<Model::kWords>([&](auto i) { state[Offset<Model>(cell) + i * kWidth] = words[i]; });
  }

  template <class Model>
  static State<Model, Real> LoadGroup(const float* group) {
    State<Model, Real> words;
    Unroll<Model::kWords>([&](auto i) { words[i] = Load(group + i * kWidth); });
    return words;
  }
  // Consecutive cells of a brick, from a multiple of kWidth on.
  template <class Model>
  static State<Model, Real> LoadRow(const float* state, int64_t slot, int place, BrickShape shape) {
    return LoadGroup<Model>(state + (slot * shape.cells() + place) * Model::kWords);
  }

  template <class Model>
  static State<Model, Real> LoadCells(const float* state, Places cells) {
    if (IsGroup(cells)) return LoadGroup<Model>(state + Offset<Model>(cells[0]));
    alignas(Real) float group[Model::kWords * kWidth];
    for (int lane = 0; lane < kWidth; ++lane) {
      StoreCell<Model>(group, lane, LoadCell<Model>(state, cells[lane]));
    }
    return LoadGroup<Model>(group);
  }
  // Skips id 0.
  template <class Model>
  static void StoreCells(float* state, Places cells, const State<Model, Real>& words) {
    alignas(Real) float group[Model::kWords * kWidth];
    const bool whole = IsGroup(cells);
    float* to = whole ? state + Offset<Model>(cells[0]) : group;
    Unroll<Model::kWords>([&](auto i) { Store(to + i * kWidth, words[i]); });
    if (whole) return;
    for (int lane = 0; lane < kWidth; ++lane) {
      if (cells[lane] != 0) StoreCell<Model>(state, cells[lane], LoadCell<Model>(group, lane));
    }
  }

  // Calls visit(i) for each i in a range.
  template <class F>
  static void ForEach(int64_t begin, int64_t end, const F& visit) {
    for (int64_t i = begin; i < end; ++i) visit(i);
  }
  // Calls visit(float...) for each lane of the vectors.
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
  static void AtomicMax(uint64_t* target, uint64_t value) {
    uint64_t seen = 0;
    while (seen < value && !__atomic_compare_exchange_n(target, &seen, value, false,
                                                        __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
  }

 private:
  static Values<float, kWidth> Unpack(const Real& vector) {
    Values<float, kWidth> lanes;
    Store(lanes.at, vector);
    return lanes;
  }

  // Whether the cells are exactly one group of the storage.
  static bool IsGroup(const CellId* cells) {
    uint32_t differences = cells[0] % kWidth;
    for (int lane = 0; lane < kWidth; ++lane) differences |= cells[lane] ^ (cells[0] + lane);
    return differences == 0;
  }
};

}  // namespace cumulo
