#pragma once

#include "worker/kernels/scalar/totals.h"
#include "worker/kernels/scalar/transport.h"

namespace cumulo {

// A scalar in the fluid cells of a level. An item is a slot.
struct ScalarInFluid {
  static constexpr int kGrain = 1;
  int64_t items;
  int64_t bytes;
  BrickView bricks;
  StateView flow;
  ScalarView scalar;

  // Calls visit(Lanes in the state's precision, the cell's id, the scalar there).
  template <class Lanes, class F>
  CUMULO_INLINE void ForEachCell(int64_t begin, int64_t end, const F& visit) const {
    const BrickShape shape = Lanes::ShapeOf(bricks);
    WithPrecision<Lanes>(flow.format, [&]<class Own>(Own own) {
      using R = typename Own::Scalar;
      for (int64_t row = begin * shape.height; row < end * shape.height; ++row) {
        const uint32_t* mask = bricks.fluid + row * shape.row_words();
        Lanes::ForEach(0, shape.width, [&](int x) {
          if ((mask[x / 32] >> x % 32 & 1) == 0) return;
          const auto id = static_cast<CellId>(row * shape.width + x);
          const auto load = [&](const StateView& state) {
            return Own::template LoadUnits<kConservedWords>(state.data, state.format.units(), id);
          };
          visit(own, id, ScalarCell<R>::Of(load(scalar.state), load(flow), {}, R(0)));
        });
      }
    });
  }
};

// Adds up its content, and finds its ends.
struct SumScalar : ScalarInFluid {
  static constexpr char kName[] = "scalar_monitors";
  double units;
  ValueTotals* totals;

  template <class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    ValueTotals sums = {};
    ForEachCell<Lanes>(begin, end, [&](auto /*lanes*/, CellId /*id*/, const auto& cell) {
      sums.Add(units * cell.content, static_cast<float>(cell.value));
      sums.room += llrint(units * scalar.law.Leeway(cell.value));
    });
    sums.AddTo<Lanes>(*totals);
  }
};

// Gives a scalar that nothing adds to or takes from what seams and rounding have lost of it.
struct ReturnScalar : ScalarInFluid {
  static constexpr char kName[] = "return_scalar";
  // Of all levels: at the start, and now.
  const ValueTotals* wanted;
  const ValueTotals* found;

  template <class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    const float share = ShareToReturn(found->sum - wanted->sum, found->room);
    ForEachCell<Lanes>(begin, end, [&]<class Own>(Own, CellId id, auto cell) {
      cell.Add(share * scalar.law.Leeway(cell.value));
      StoreScalar<Own>(scalar, id, cell);
    });
  }
};

}  // namespace cumulo
