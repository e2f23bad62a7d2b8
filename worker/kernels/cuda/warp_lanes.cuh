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

// What kernels ask of a back end, for a warp: each thread's Real is one cell. cpu/simd_lanes.h
// describes the functions.
//
// A brick stores its cells' words in runs of four, then two, then one, for the widest loads.
struct WarpLanes {
  using Real = float;
  using Places = uint32_t;
  static constexpr int kWidth = 32;
  static constexpr int kCells = kCudaBrick.cells();
  static constexpr BrickShape kShape = kCudaBrick;

  static CUMULO_INLINE int lane() { return threadIdx.x % kWidth; }
  static CUMULO_INLINE BrickShape ShapeOf(const BrickView&) {
    return {kShape.width, kShape.height};
  }
  static CUMULO_INLINE void AwaitEarlierLaunches() {
    WaitForEarlierLaunch();
    AllowNextLaunch();
  }
  static CUMULO_INLINE int CountBits(uint32_t bits) { return __popc(bits); }
  static CUMULO_INLINE float Index() { return lane(); }
  static CUMULO_INLINE bool Mask(uint32_t bits) { return bits >> lane() & 1; }

  static CUMULO_INLINE float Load(const float* from) { return from[lane()]; }
  static CUMULO_INLINE void Store(float* to, float value) { to[lane()] = value; }
  static CUMULO_INLINE Places LoadPlaces(const uint32_t* from) { return from[lane()]; }
  static CUMULO_INLINE float Gather(const float* values, Places place) { return values[place]; }

  // Calls move(pointer to a float4, float2 or float, first word) for each run of a cell's words.
  template <class Model, class Word, class F>
  static CUMULO_INLINE void ForEachRun(Word* state, uint32_t slot, int place, const F& move) {
    constexpr int kWords = Model::kWords;
    float* brick = const_cast<float*>(state) + size_t{slot} * (kCells * kWords);
    const auto run = [&](auto type, int word) {
      move(reinterpret_cast<decltype(type)*>(brick + word * kCells) + place, word);
    };
    Unroll<kWords / 4>([&](auto i) { run(float4{}, 4 * i); });
    if constexpr (kWords % 4 >= 2) run(float2{}, kWords / 4 * 4);
    if constexpr (kWords % 2 == 1) run(float{}, kWords - 1);
  }

  template <class Model>
  static CUMULO_INLINE State<Model, float> LoadAt(const float* state, uint32_t slot, int place) {
    State<Model, float> words;
    ForEachRun<Model>(state, slot, place, [&](const auto* from, int word) {
      // Past the L1 cache, which an overlapping launch may have filled before the last write.
      const auto run = __ldcg(from);
      memcpy(&words[word], &run, sizeof run);
    });
    return words;
  }
  template <class Model>
  static CUMULO_INLINE void StoreAt(float* state, uint32_t slot, int place,
                                    const State<Model, float>& words) {
    ForEachRun<Model>(state, slot, place, [&](auto* to, int word) {
      std::remove_pointer_t<decltype(to)> run;
      memcpy(&run, &words[word], sizeof run);
      *to = run;
    });
  }

  template <class Model>
  static CUMULO_INLINE State<Model, float> LoadCell(const float* state, CellId cell) {
    return LoadAt<Model>(state, cell / kCells, cell % kCells);
  }
  template <class Model>
  static CUMULO_INLINE void StoreCell(float* state, CellId cell, const State<Model, float>& words) {
    StoreAt<Model>(state, cell / kCells, cell % kCells, words);
  }
  template <class Model>
  static CUMULO_INLINE State<Model, float> LoadRow(const float* state, int64_t slot, int place,
                                                   BrickShape shape) {
    return LoadAt<Model>(state, slot, place + min(lane(), shape.width - 1));
  }
  template <class Model>
  static CUMULO_INLINE State<Model, float> LoadCells(const float* state, Places cell) {
    return LoadCell<Model>(state, cell);
  }
  template <class Model>
  static CUMULO_INLINE void StoreCells(float* state, Places cell,
                                       const State<Model, float>& words) {
    if (cell != 0) StoreCell<Model>(state, cell, words);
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
