#pragma once

#include <algorithm>

#include "worker/kernels/cpu/instruction_sets.h"
#include "worker/kernels/cpu/simd_lanes.h"
#include "worker/kernels/sweep/sweep.h"

namespace cumulo {

// The sweep of one run on one core, with vectors along x. A row is collided into a buffer, and
// read back shifted, which streams along x. Rows and planes are marched through.
template <class Model, class Lanes, bool kFlat>
class CpuSweep {
 public:
  // `bypass_cache` is for a state that no cache could hold until the next step.
  CpuSweep(const Sweep& sweep, int64_t run, bool bypass_cache, void* scratch)
      : sweep_(sweep),
        shape_(sweep.bricks.shape),
        run_(sweep.bricks.runs[run]),
        slots_(sweep.bricks.slots + run * sweep.bricks.slots_a_run),
        vectors_((run_.width + kWidth - 1) / kWidth),
        kick_(sweep.force.Kick(sweep.clock)),
        bypass_cache_(bypass_cache),
        scratch_(*static_cast<Scratch*>(scratch)) {
    static_assert(sizeof(Scratch) <= kCpuScratchBytes);
  }

  void SweepRun() {
    for (int z = kFlat ? 0 : -1; z <= (kFlat ? 0 : run_.depth); ++z) {
      CollideRim(z);
      for (int y = -1; y <= run_.height; ++y) {
        CollideRow(y, z);
        StreamRow(y, z);
      }
    }
    if (bypass_cache_) _mm_sfence();
  }

 private:
  using R = typename Lanes::Real;
  static constexpr int kWidth = Lanes::kWidth;
  static constexpr int kGroup = kWidth * Model::kWords;
  static constexpr int kMaxVectors = kLargestCpuBrick.width / kWidth;
  static constexpr int kMaxRimCells = 2 * (kLargestCpuBrick.height + 2);
  static_assert(kMaxRimCells % kWidth == 0);

  static constexpr int KeptLinesBefore(int line) {
    int count = 0;
    for (int i = 0; i < line; ++i) count += KeepsLine<Model>(i / 3, i % 3) ? 1 : 0;
    return count;
  }

  // March's memory for each line. `rising` alternates between two places.
  template <int kLines>
  struct Carry {
    R resting[kLines];
    R rising[2][kLines];
  };

  struct Scratch {
    // Split along x, with a vector of room on each side.
    float row[kDirections][kLargestCpuBrick.width + 2 * kWidth];
    // The same for the cells left and right of each row, in pairs.
    float rim[kDirections][kMaxRimCells];
    Carry<9> along_y[kMaxVectors];
    Carry<KeptLinesBefore(9)> along_z[kLargestCpuBrick.height * kMaxVectors];
  };

  // Any coordinate may be in the rim.
  CellId CellAt(int x, int y, int z) const {
    const RimPlace column = FindInRim(x, run_.width, run_.lower_width);
    const RimPlace row = FindInRim(y, run_.height, run_.lower_height);
    const CellId slot = slots_[(z + 1) * Run::kSlotsInPlane + 3 * row.brick + column.brick];
    return slot * shape_.cells() + row.place * shape_.width + column.place;
  }

  template <int kStride>
  void CollideInto(const State<Model, R>& state, float (&lines)[kDirections][kStride], int at) {
    Cube<R> h = Model::Collide(state, sweep_.relaxation);
    Unroll<3, 3>([&](auto k, auto j) {
      Split<0>(h, j, k);
      Unroll<3>([&](auto i) { Lanes::Store(lines[At(i, j, k)] + at, h[At(i, j, k)]); });
    });
  }

  void CollideRim(int z) {
    CellId cells[kMaxRimCells] = {};
    const int count = 2 * (run_.height + 2);
    for (int i = 0; i < count; ++i) cells[i] = CellAt(i % 2 == 0 ? -1 : run_.width, i / 2 - 1, z);
    for (int i = 0; i < count; i += kWidth) {
      CollideInto(Lanes::template LoadCells<Model>(sweep_.in, cells + i), scratch_.rim, i);
    }
  }

  void CollideRow(int y, int z) {
    const float* row = sweep_.in + size_t{CellAt(0, y, z)} * Model::kWords;
    for (int v = 0; v < vectors_; ++v) {
      CollideInto(Lanes::template LoadGroup<Model>(row + v * kGroup), scratch_.row,
                  (v + 1) * kWidth);
    }
    Unroll<9>([&](auto line) {
      constexpr int kUp = At(1, 0, 0) + line.value;
      constexpr int kDown = At(2, 0, 0) + line.value;
      scratch_.row[kUp][kWidth - 1] = scratch_.rim[kUp][2 * (y + 1)];
      scratch_.row[kDown][kWidth + run_.width] = scratch_.rim[kDown][2 * (y + 1) + 1];
    });
  }

  // Takes row y of plane z, and finishes row y - 1 of plane z - 1.
  void StreamRow(int y, int z) {
    const int finished = kFlat ? z : z - 1;
    const bool stores = y >= 1 && finished >= 0;
    const CellId first = stores ? CellAt(0, y - 1, finished) : 0;
    const uint32_t slot = first / shape_.cells();
    float* target = sweep_.out + size_t{first} * Model::kWords;
    // The next plane's row is wanted a whole plane from now, and the next row at once.
    const bool last_row = y == run_.height;
    const CellId next =
        CellAt(0, last_row ? -1 : y + 1, last_row ? std::min(z + 1, run_.depth) : z);
    const float* next_row = sweep_.in + size_t{next} * Model::kWords;
    if (!kFlat && z < run_.depth) PrefetchRim(y, z + 1);

    for (int v = 0; v < vectors_; ++v) {
      Prefetch(next_row + v * kGroup);
      Cube<R> h = StreamInPlane(v, y);
      if (y < 1) continue;
      if constexpr (!kFlat) StreamAlongZ(h, scratch_.along_z[(y - 1) * vectors_ + v], z);
      if (!stores) continue;
      if (!bypass_cache_) Prefetch(target + (v + vectors_) * kGroup);
      const uint32_t fluid = FluidFrom(sweep_.bricks.fluid, shape_, slot, y - 1, v * kWidth);
      Store(Settle<Model>(Keep<Model>(h), kick_), fluid, target + v * kGroup);
    }
  }

  Cube<R> StreamInPlane(int v, int y) {
    Cube<R> h;
    Carry<9>& carry = scratch_.along_y[v];
    R* rising = carry.rising[y & 1];
    Unroll<3>([&](auto k) {
      Unroll<3>([&](auto j) {
        Unroll<3>([&](auto i) {
          constexpr int kAt = At(i.value, j.value, k.value);
          h[kAt] = Lanes::Load(scratch_.row[kAt] + (v + 1) * kWidth - Speed(kAt, 0));
        });
        Merge<0>(h, j, k);
      });
      Unroll<3>([&](auto i) { March<1>(h, i, k, carry.resting[3 * k + i], rising[3 * k + i]); });
    });
    return h;
  }

  template <int kLines>
  static void StreamAlongZ(Cube<R>& h, Carry<kLines>& carry, int z) {
    R* rising = carry.rising[z & 1];
    Unroll<3, 3>([&](auto i, auto j) {
      if constexpr (KeepsLine<Model>(i.value, j.value)) {
        constexpr int kLine = KeptLinesBefore(3 * i.value + j.value);
        March<2>(h, i, j, carry.resting[kLine], rising[kLine]);
      }
    });
  }

  void Store(State<Model, R> state, uint32_t fluid, float* group) const {
    constexpr uint32_t kAll = (1U << kWidth) - 1;
    if ((fluid & kAll) != kAll) {
      const auto mask = Lanes::Mask(fluid);
      Unroll<Model::kWords>([&](auto i) { state[i] = Select(mask, state[i], R(0)); });
    }
    if (bypass_cache_) {
      Unroll<Model::kWords>([&](auto i) { Lanes::Stream(group + i * kWidth, state[i]); });
    } else {
      Unroll<Model::kWords>([&](auto i) { Lanes::Store(group + i * kWidth, state[i]); });
    }
  }

  // GCC drops __builtin_prefetch from a function that does nothing else.
  static void Prefetch(const float* group) {
    constexpr int kLine = 16;
    Unroll<(kGroup + kLine - 1) / kLine>([&](auto i) {
      const float* line = group + i * kLine;
      asm volatile("prefetcht0 %0" : : "m"(*line));
    });
  }

  void PrefetchRim(int y, int z) const {
    for (const int x : {-1, int{run_.width}}) {
      Prefetch(sweep_.in + size_t{CellAt(x, y, z)} / kWidth * kGroup);
    }
  }

  const Sweep sweep_;
  const BrickShape shape_;
  const Run run_;
  const int* const slots_;
  const int vectors_;
  const Vector<float> kick_;
  const bool bypass_cache_;
  Scratch& scratch_;
};

}  // namespace cumulo
