#pragma once

#include <algorithm>

#include "worker/kernels/cpu/instruction_sets.h"
#include "worker/kernels/cpu/simd_lanes.h"
#include "worker/kernels/sweep/sweep.h"

namespace cumulo {

// The sweep of one run on one core, with vectors along x. A row is collided into a buffer, and
// read back shifted, which streams along x. Rows and planes are marched through.
template <class Kind, class Lanes>
class CpuSweep {
 public:
  // `bypass_cache` is for a state that no cache could hold until the next step.
  CpuSweep(const Sweep& sweep, int64_t run, bool bypass_cache, void* scratch)
      : sweep_(sweep),
        shape_(sweep.bricks.shape),
        run_(sweep.bricks.runs[run]),
        slots_(sweep.bricks.slots + run * sweep.bricks.slots_a_run),
        vectors_((run_.width + kWidth - 1) / kWidth),
        kick_(KickOf<Kind>(sweep)),
        bypass_cache_(bypass_cache),
        scratch_(*static_cast<Scratch*>(scratch)) {
    static_assert(sizeof(Scratch) <= kCpuScratchBytes);
  }

  void SweepRun() {
    for (int z = flat() ? 0 : -1; z <= (flat() ? 0 : run_.depth); ++z) {
      CollideRim(z);
      for (int y = -1; y <= run_.height; ++y) {
        CollideRow(y, z);
        StreamRow(y, z);
      }
    }
    if (bypass_cache_) _mm_sfence();
  }

 private:
  using Model = typename Kind::Model;
  using R = typename Lanes::Real;
  using Scalar = typename Lanes::Scalar;
  static constexpr int kWidth = Lanes::kWidth;
  static constexpr int kUnits = Kind::kUnits;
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
    R sums[kLines];
    R rising[2][kLines];
  };

  struct Scratch {
    // Split along x, with a vector of room on each side.
    Scalar row[kDirections][kLargestCpuBrick.width + 2 * kWidth];
    // The same for the cells left and right of each row, in pairs.
    Scalar rim[kDirections][kMaxRimCells];
    Carry<9> along_y[kMaxVectors];
    Carry<KeptLinesBefore(9)> along_z[kLargestCpuBrick.height * kMaxVectors];
  };

  const StateView& source() const { return Kind::kCarried ? sweep_.scalar.state : sweep_.in; }
  bool flat() const { return sweep_.bricks.flat; }
  CellId CellAt(int x, int y, int z) const { return CellInRun(run_, slots_, shape_, x, y, z); }

  // `cells` is a Row or Places.
  template <class Cells, int kStride>
  void CollideInto(Cells cells, Scalar (&lines)[kDirections][kStride], int at) {
    const auto load = [&](const auto* by_cell) { return LoadByCell<Lanes>(by_cell, cells); };
    const auto gradients =
        LoadGradients<typename Kind::FlowModel, false, R>(sweep_.relaxation, load);
    const auto units = Lanes::template LoadUnits<kUnits>(source().data, kUnits, cells);
    Cube<R> h;
    if constexpr (Kind::kCarried) {
      h = LoadAndCollideScalar<Lanes>(sweep_, cells, units, gradients,
                                      sweep_.limited == nullptr ? R(0) : load(sweep_.limited));
    } else {
      h = Collide<Model>(Decode<Model::kWords, Kind::kMixed>(units), sweep_.relaxation, gradients);
    }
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
      CollideInto<const CellId*>(cells + i, scratch_.rim, i);
    }
  }

  void CollideRow(int y, int z) {
    const CellId first = CellAt(0, y, z);
    for (int v = 0; v < vectors_; ++v) {
      CollideInto(Row{first + v * kWidth}, scratch_.row, (v + 1) * kWidth);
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
    const int finished = flat() ? z : z - 1;
    const bool stores = y >= 1 && finished >= 0;
    const CellId first = stores ? CellAt(0, y - 1, finished) : 0;
    const uint32_t slot = first / shape_.cells();
    // The next plane's row is wanted a whole plane from now, and the next row at once.
    const bool last_row = y == run_.height;
    const CellId next =
        CellAt(0, last_row ? -1 : y + 1, last_row ? std::min(z + 1, run_.depth) : z);
    if (!flat() && z < run_.depth) PrefetchRim(y, z + 1);

    for (int v = 0; v < vectors_; ++v) {
      const int x = v * kWidth;
      PrefetchInput(next + x);
      Cube<R> h = StreamInPlane(v, y);
      if (y < 1) continue;
      if (!flat()) StreamAlongZ(h, scratch_.along_z[(y - 1) * vectors_ + v], z);
      if (!stores) continue;
      if (!bypass_cache_) Prefetch(sweep_.out, first + x + shape_.width);
      const State<Model, R> state = Settle<Model>(
          flat() ? Keep<Model::kWords>(Undoubled<2>(h)) : Keep<Model::kWords>(Undoubled<3>(h)),
          kick_);
      Store(Encode<Kind::kMixed>(state), FluidFrom(sweep_.bricks.fluid, shape_, slot, y - 1, x),
            first + x);
      if constexpr (Kind::kMixed) KeepUnrounded(state, MaskWord(shape_, slot, y - 1, x), x % 32);
    }
  }

  Cube<R> StreamInPlane(int v, int y) {
    Cube<R> h;
    Carry<9>& carry = scratch_.along_y[v];
    R* earlier = carry.rising[y & 1];
    const R* last = carry.rising[~y & 1];
    Unroll<3>([&](auto k) {
      Unroll<3>([&](auto j) {
        Unroll<3>([&](auto i) {
          constexpr int kAt = At(i.value, j.value, k.value);
          h[kAt] = Lanes::Load(scratch_.row[kAt] + (v + 1) * kWidth - Speed(kAt, 0));
        });
        Merge<0>(h, j, k);
      });
      Unroll<3>([&](auto i) {
        March<1>(h, i, k, carry.sums[3 * k + i], earlier[3 * k + i], last[3 * k + i]);
      });
    });
    return h;
  }

  template <int kLines>
  static void StreamAlongZ(Cube<R>& h, Carry<kLines>& carry, int z) {
    Unroll<3, 3>([&](auto i, auto j) {
      if constexpr (KeepsLine<Model>(i.value, j.value)) {
        constexpr int kLine = KeptLinesBefore(3 * i.value + j.value);
        March<2>(h, i, j, carry.sums[kLine], carry.rising[z & 1][kLine],
                 carry.rising[~z & 1][kLine]);
      }
    });
  }

  void Store(Values<R, kUnits> units, uint32_t fluid, CellId first) const {
    constexpr uint32_t kAll = (1U << kWidth) - 1;
    if ((fluid & kAll) != kAll) {
      const auto mask = Lanes::Mask(fluid);
      Unroll<kUnits>([&](auto i) { units[i] = Select(mask, units[i], R(0)); });
    }
    Scalar* to = Lanes::FirstUnit(sweep_.out.data, kUnits, first);
    if (bypass_cache_) {
      Unroll<kUnits>([&](auto i) { Lanes::Stream(to + i * Lanes::kGroup, units[i]); });
    } else {
      Unroll<kUnits>([&](auto i) { Lanes::Store(to + i * Lanes::kGroup, units[i]); });
    }
  }

  void KeepUnrounded(const State<Model, R>& state, int64_t mask_word, int first_bit) const {
    if (sweep_.unrounded.cut == nullptr) return;
    const CutWord cut = sweep_.unrounded.cut[mask_word];
    uint32_t place = cut.first + std::popcount(cut.bits & ~(~0U << first_bit));
    for (uint32_t bits = cut.bits >> first_bit & ~(~0U << kWidth); bits != 0; bits &= bits - 1) {
      State<Model, float> own;
      Unroll<Model::kWords>([&](auto i) { own[i] = Lanes::At(state[i], std::countr_zero(bits)); });
      sweep_.unrounded.Keep(place++, own);
    }
  }

  static void Prefetch(const StateView& state, CellId cell) {
    Lanes::template PrefetchUnits<kUnits>(state.data, cell);
  }

  void PrefetchInput(CellId cell) const {
    Prefetch(source(), cell);
    if (Kind::kCarried && sweep_.in.format.units() == kBaseWords) {
      Lanes::template PrefetchUnits<kBaseWords>(sweep_.in.data, cell);
    }
  }

  void PrefetchRim(int y, int z) const {
    for (const int x : {-1, int{run_.width}}) PrefetchInput(CellAt(x, y, z));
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
