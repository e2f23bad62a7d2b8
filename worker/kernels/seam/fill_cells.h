#pragma once

#include "worker/kernels/boundary/links.h"
#include "worker/kernels/collision/models.h"
#include "worker/kernels/lattice/level_view.h"
#include "worker/kernels/seam/polynomial.h"

namespace cumulo {

// Fills cells of one level from cubes of cells of the next coarser or finer one. Velocities and
// densities are the same in the units of both, and a strain is twice as large on the coarser. An
// item is a tile of cubes.
struct FillCells {
  static constexpr char kName[] = "fill_cells";
  static constexpr int kGrain = 1;

  int64_t items;
  int64_t bytes;
  LevelView from, to;
  // A tile has a row for each corner, and then one for each target. A coarser level's target is at
  // the cube's middle. A finer level's lie half way from there to each corner; id 0 is none.
  int corners, targets;
  const CellId* cells;
  // Three rows for each tile: how far its targets are moved, in cells, where a wall is in the way.
  const float* shifts;
  // Whether it keeps the flow through the seam, at the cost of the velocity's curvature.
  bool linear;
  // By order from the third on, what turns the words beyond the stress into the other level's.
  Values<float, 4> later_scales;

  template <class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    WithPrecision<Lanes>(from.state.format, [&]<class Own>(Own) {
      for (int64_t at = begin * kTileCells; at < end * kTileCells; at += Own::kWidth) {
        this->RunLanes<Own>(at / kTileCells, static_cast<int>(at % kTileCells));
      }
    });
  }

  template <class Lanes, class R = typename Lanes::Real>
  CUMULO_INLINE void RunLanes(int64_t tile, int lane) const {
    const CellId* rows = cells + tile * (corners + targets) * kTileCells + lane;
    FlowPolynomial<R> polynomial(corners);
    for (int corner = 0; corner < corners; ++corner) {
      AddCorner<Lanes>(corner, Lanes::LoadPlaces(rows + corner * kTileCells), polynomial);
    }
    polynomial.Close(!linear);
    for (int target = 0; target < targets; ++target) {
      Slopes<R> slopes;
      const Flow<R> flow = polynomial.At(PlaceOf<Lanes>(tile, lane, target), slopes);
      Fill<Lanes>(Lanes::LoadPlaces(rows + (corners + target) * kTileCells), flow, slopes);
    }
    WithWords(to.state.format, [&](auto words) {
      if constexpr (words.value > kBaseWords) this->CarryLaterWords<words.value, Lanes>(rows);
    });
  }

  // A target's, from the middle of its cube.
  template <class Lanes, class R = typename Lanes::Real>
  CUMULO_INLINE Vector<R> PlaceOf(int64_t tile, int lane, int target) const {
    Vector<R> place;
    Unroll<3>([&](auto axis) {
      const float side = (target >> axis & 1) != 0 ? 0.25F : -0.25F;
      place[axis] = Lanes::Load(shifts + (3 * tile + axis) * kTileCells + lane) +
                    R(1 << axis < targets ? side : 0);
      // With this, a cell at a wall and its two finer ones carry the same flow.
      const R within = AtLeast(AtMost(place[axis], R(0.5)), R(-0.5));
      if (linear) place[axis] = Fma(R(0.2F), within - place[axis], within);
    });
    return place;
  }

  // They take their mean over the cube. A model that relaxes them slowly would be upset by zeros.
  template <int kWords, class Lanes, class R = typename Lanes::Real>
  CUMULO_INLINE void CarryLaterWords(const CellId* rows) const {
    auto sums = Values<R, kWords - kBaseWords>::Zero();
    for (int row = 0; row < corners + targets; ++row) {
      const auto own = Lanes::LoadPlaces(rows + row * kTileCells);
      auto words = LoadState<kWords, Lanes>(row < corners ? from.state : to.state, own);
      Unroll<kWords - kBaseWords>([&](auto i) {
        constexpr int kOrder = OrderOf(MomentOf(kBaseWords + i.value));
        if (row < corners) sums[i] += words[kBaseWords + i];
        words[kBaseWords + i] = sums[i] * R(later_scales[kOrder - 3] / static_cast<float>(corners));
      });
      if (row >= corners) StoreState<Lanes>(to.state, own, words);
    }
  }

  template <class Lanes, class R>
  CUMULO_INLINE void AddCorner(int corner, typename Lanes::Places own,
                               FlowPolynomial<R>& polynomial) const {
    const Base<R> state = WithWords(from.state.format, [&](auto words) {
      return Convert<R, kBaseWords>(LoadState<words.value, Lanes>(from.state, own));
    });
    const R rate = ShearRate(from.relaxation, StressOf(state), KeptEddies<Lanes>(from, own));
    Symmetric<R> strain = Traceless(StressOf(state));
    Unroll<6>([&](auto i) { strain[i] *= R(-1.5) * rate; });
    polynomial.Add(corner, FlowOf(state, from.force), strain);
  }

  template <class Lanes, class R>
  CUMULO_INLINE void Fill(typename Lanes::Places own, const Flow<R>& flow,
                          const Slopes<R>& slopes) const {
    const R scale(targets == 1 ? 2.F : 0.5F);
    const auto strain =
        Traceless(SymmetricPart<R>([&](int i, int j) { return scale * slopes[i][j]; }));
    const R eddies = EddyViscosityOfStrain(to.relaxation, strain, KeptEddies<Lanes>(to, own));
    const R lag = Fma(R(-2. / 3), to.relaxation.shear_time.As<R>(), R(-2) * eddies);
    Base<R> base = Equilibrium(flow, to.force);
    Unroll<6>([&](auto i) { base[kStress + i] = lag * strain[i]; });
    WithWords(to.state.format, [&](auto words) {
      if constexpr (words.value == kAllWords) {
        StoreState<Lanes>(to.state, own, AllMoments::FromRaw(Keep<kAllWords>(Expand(base))));
      } else {
        StoreState<Lanes>(to.state, own, Convert<R, words.value>(base));
      }
    });
  }

  template <class Lanes, class R = typename Lanes::Real>
  static CUMULO_INLINE R KeptEddies(const LevelView& level, typename Lanes::Places own) {
    const float* by_cell = level.relaxation.eddy_viscosity;
    return by_cell == nullptr ? R(0) : Lanes::Gather(by_cell, own);
  }
};

}  // namespace cumulo
