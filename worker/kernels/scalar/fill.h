#pragma once

#include "worker/kernels/scalar/transport.h"
#include "worker/kernels/seam/fill_cells.h"

namespace cumulo {

// Fills the same cells for a scalar, once their flow is there. Its value is quadratic: it meets the
// corners' values, and their gradients give it its curvature.
struct FillScalar : FillCells {
  static constexpr char kName[] = "fill_scalar";
  ScalarView from_scalar, to_scalar;

  template <class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    WithPrecision<Lanes>(from.state.format, [&]<class Own>(Own) {
      for (int64_t at = begin * kTileCells; at < end * kTileCells; at += Own::kWidth) {
        this->FillLanes<Own>(at / kTileCells, static_cast<int>(at % kTileCells));
      }
    });
  }

  template <class Lanes, class R = typename Lanes::Real>
  CUMULO_INLINE void FillLanes(int64_t tile, int lane) const {
    const CellId* rows = cells + tile * (corners + targets) * kTileCells + lane;
    auto terms = Values<R, 8>::Zero();
    auto bend = Vector<R>::Zero();
    for (int corner = 0; corner < corners; ++corner) {
      const ScalarCell<R> cell =
          LoadScalar<Lanes>(from, from_scalar, Lanes::LoadPlaces(rows + corner * kTileCells));
      const Values<float, 8> weights = CornerWeights(corner, corners);
      const Vector<R> gradient = cell.Gradient();
      Unroll<8>([&](auto term) { terms[term] = Fma(R(weights[term]), cell.value, terms[term]); });
      Unroll<3>([&](auto axis) {
        bend[axis] = Fma(R(linear ? 0 : weights[1 << axis] / 2), gradient[axis], bend[axis]);
      });
    }
    for (int target = 0; target < targets; ++target) {
      const auto own = Lanes::LoadPlaces(rows + (corners + target) * kTileCells);
      Vector<R> gradient;
      const R value = Quadratic(terms, bend, PlaceOf<Lanes>(tile, lane, target), gradient);
      ScalarCell<R> cell = LoadScalar<Lanes>(to, to_scalar, own);
      cell.Set(to_scalar.law.Bounded(value), Scaled(R(targets == 1 ? 2.F : 0.5F), gradient));
      StoreScalar<Lanes>(to_scalar, own, cell);
    }
  }
};

// Sets listed cells from their values and gradients, skipping id 0. An item is a cell.
struct WriteScalar {
  static constexpr char kName[] = "write_scalar";
  static constexpr int kGrain = 128;
  int64_t items;
  int64_t bytes;
  LevelView flow;
  ScalarView scalar;
  const CellId* cells;
  // With the value for the density, and the gradient for the velocity.
  const Flow<float>* values;

  template <class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    WithPrecision<Lanes>(flow.state.format, [&]<class Own>(Own) {
      Lanes::ForEach(begin, end, [&](int64_t i) {
        if (cells[i] == 0) return;
        auto cell = LoadScalar<Own>(flow, scalar, cells[i]);
        cell.Set(values[i].excess_density, Convert<typename Own::Scalar, 3>(values[i].velocity));
        StoreScalar<Own>(scalar, cells[i], cell);
      });
    });
  }
};

}  // namespace cumulo
