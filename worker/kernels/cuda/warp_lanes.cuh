#pragma once

#include <cub/warp/warp_reduce.cuh>

#include "worker/kernels/cuda/kernels.h"
#include "worker/kernels/lattice/state.h"

namespace cumulo {

// Programmatic dependent launch. Before Hopper, launches simply follow each other.
CUMULO_INLINE void WaitForEarlierLaunch() {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
#endif
}
CUMULO_INLINE void AllowNextLaunch() {
#if __CUDA_ARCH__ >= 900
  cudaTriggerProgrammaticLaunchCompletion();
#endif
}

inline constexpr int kWarp = 32;

// What kernels ask of a back end, for a warp: each thread's Real is one cell. cpu/simd_lanes.h
// describes the functions.
//
// A brick stores its cells' units in runs of 16 bytes, then 8, then 4, for the widest loads.
template <class Number>
struct WarpLanes {
  using Scalar = Number;
  using Real = Number;
  using Doubles = WarpLanes<double>;
  struct Places {
    uint32_t own;
  };
  static constexpr int kWidth = kWarp;
  static constexpr int kCells = kCudaBrick.cells();
  static constexpr int kRow = kCudaBrick.width;
  static constexpr int kHeight = kCudaBrick.height;

  static CUMULO_INLINE int lane() { return threadIdx.x % kWidth; }
  static CUMULO_INLINE BrickShape ShapeOf(const BrickView&) { return {kRow, kHeight}; }
  static CUMULO_INLINE void AwaitEarlierLaunches() {
    WaitForEarlierLaunch();
    AllowNextLaunch();
  }
  static CUMULO_INLINE int CountBits(uint32_t bits) { return __popc(bits); }
  static CUMULO_INLINE Real Index() { return lane(); }
  static CUMULO_INLINE bool Mask(uint32_t bits) { return bits >> lane() & 1; }

  template <int kCount, class F>
  static CUMULO_INLINE Values<Real, kCount> Collect(const F& values) {
    return values(lane());
  }
  static CUMULO_INLINE Real At(Real value, int /*lane*/) { return value; }
  static CUMULO_INLINE uint32_t At(Places places, int /*lane*/) { return places.own; }
  static CUMULO_INLINE CellId At(Row row, int lane) { return row.first + min(lane, kRow - 1); }
  static CUMULO_INLINE Values<Real, 2> Beside(Real own, Scalar before, Scalar after, int count) {
    const Real lower = __shfl_up_sync(~0U, own, 1);
    const Real upper = __shfl_down_sync(~0U, own, 1);
    return {lane() == 0 ? before : lower, lane() == count - 1 ? after : upper};
  }

  template <class T>
  static CUMULO_INLINE Real Load(const T* from) {
    return from[lane()];
  }
  static CUMULO_INLINE void Store(Scalar* to, Real value) { to[lane()] = value; }
  static CUMULO_INLINE void Store(Scalar* by_cell, Row row, Real value) {
    if (lane() < kRow) by_cell[row.first + lane()] = value;
  }
  static CUMULO_INLINE Places LoadPlaces(const uint32_t* from) { return {from[lane()]}; }
  template <class T>
  static CUMULO_INLINE Real Gather(const T* values, Places places) {
    return values[places.own];
  }

  // Calls move(pointer to a float4, float2 or float, its first byte) for each run of a cell's
  // units.
  template <int kCount, class F>
  static CUMULO_INLINE void ForEachRun(const void* state, int units, uint32_t slot, uint32_t place,
                                       const F& move) {
    constexpr int kBytes = kCount * sizeof(Scalar);
    char* brick = static_cast<char*>(const_cast<void*>(state)) +
                  size_t{slot} * (kCells * units * uint32_t{sizeof(Scalar)});
    const auto run = [&](auto type, int byte) {
      move(reinterpret_cast<decltype(type)*>(brick + byte * kCells) + place, byte);
    };
    Unroll<kBytes / 16>([&](auto i) { run(float4{}, 16 * i); });
    if constexpr (kBytes % 16 >= 8) run(float2{}, kBytes / 16 * 16);
    if constexpr (kBytes % 8 == 4) run(float{}, kBytes - 4);
  }

  template <int kCount>
  static CUMULO_INLINE Values<Real, kCount> LoadAt(const void* state, int units, uint32_t slot,
                                                   uint32_t place) {
    Values<Real, kCount> values;
    ForEachRun<kCount>(state, units, slot, place, [&](const auto* from, int byte) {
      // Past the L1 cache, which an overlapping launch may have filled before the last write.
      const auto run = __ldcg(from);
      memcpy(&values[byte / sizeof(Real)], &run, sizeof run);
    });
    return values;
  }
  template <int kCount>
  static CUMULO_INLINE void StoreAt(void* state, int units, uint32_t slot, uint32_t place,
                                    const Values<Real, kCount>& values) {
    ForEachRun<kCount>(state, units, slot, place, [&](auto* to, int byte) {
      std::remove_pointer_t<decltype(to)> run;
      memcpy(&run, &values[byte / sizeof(Real)], sizeof run);
      *to = run;
    });
  }

  template <int kCount>
  static CUMULO_INLINE Values<Real, kCount> LoadUnits(const void* state, int units, CellId cell) {
    return LoadAt<kCount>(state, units, cell / kCells, cell % kCells);
  }
  template <int kCount>
  static CUMULO_INLINE Values<Real, kCount> LoadUnits(const void* state, int units, Places cells) {
    return LoadUnits<kCount>(state, units, cells.own);
  }
  template <int kCount>
  static CUMULO_INLINE Values<Real, kCount> LoadUnits(const void* state, int units, Row row) {
    return LoadAt<kCount>(state, units, row.first / kCells, At(Row{row.first % kCells}, lane()));
  }
  template <int kCount>
  static CUMULO_INLINE void StoreUnits(void* state, int units, CellId cell,
                                       const Values<Real, kCount>& values) {
    StoreAt(state, units, cell / kCells, cell % kCells, values);
  }
  template <int kCount>
  static CUMULO_INLINE void StoreUnits(void* state, int units, Places cells,
                                       const Values<Real, kCount>& values) {
    if (cells.own != 0) StoreUnits(state, units, cells.own, values);
  }

  static CUMULO_INLINE void Prefetch(const void* line) {
    asm volatile("prefetch.global.L2 [%0];" : : "l"(line));
  }
  template <int kUnits>
  static CUMULO_INLINE void PrefetchAt(const void* state, uint32_t slot, uint32_t place) {
    ForEachRun<kUnits>(state, kUnits, slot, place, [](auto* at, int /*byte*/) { Prefetch(at); });
  }
  template <int kUnits>
  static CUMULO_INLINE void PrefetchUnits(const void* state, Places cells) {
    PrefetchAt<kUnits>(state, cells.own / kCells, cells.own % kCells);
  }

  template <class F>
  static CUMULO_INLINE void ForEach(int64_t begin, int64_t end, const F& visit) {
    for (int64_t i = begin + lane(); i < end; i += kWidth) visit(i);
  }
  template <class F, class... Reals>
  static CUMULO_INLINE void EachLane(const F& visit, const Reals&... values) {
    visit(values...);
  }

  static CUMULO_INLINE void AtomicAdd(uint64_t* target, uint64_t value) {
    const auto sum = Reduce(value, [](uint64_t a, uint64_t b) { return a + b; });
    if (lane() == 0) atomicAdd(reinterpret_cast<unsigned long long*>(target), sum);
  }
  static CUMULO_INLINE void AtomicAddAlone(uint64_t* target, uint64_t value) {
    atomicAdd(reinterpret_cast<unsigned long long*>(target), value);
  }
  static CUMULO_INLINE void AtomicMax(uint64_t* target, uint64_t value) {
    const auto largest = Reduce(value, [](uint64_t a, uint64_t b) { return a > b ? a : b; });
    if (lane() == 0) atomicMax(reinterpret_cast<unsigned long long*>(target), largest);
  }

 private:
  // The result is in lane 0. A whole warp reduces by shuffles, and leaves the storage unused.
  template <class F>
  static CUMULO_INLINE unsigned long long Reduce(uint64_t value, const F& combine) {
    __shared__ cub::WarpReduce<uint64_t>::TempStorage storage[32];
    return cub::WarpReduce<uint64_t>(storage[threadIdx.x / kWidth]).Reduce(value, combine);
  }
};

}  // namespace cumulo
