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

// Finds what seams and rounding have lost of a scalar that has just been weighed into its books.
struct SettleBooks {
  static constexpr char kName[] = "settle_books";
  static constexpr int kGrain = 1;
  int64_t items = 1;
  int64_t bytes = sizeof(ScalarBooks);
  ScalarBooks* books;
  // The weighing's, in a content of 1 on the coarsest level.
  double units;
  bool at_start;
  // In an open domain the seams keep the fluid's own mass only nearly. What goes with that must
  // not be heaped on the few cells of an even field that have leeway.
  bool open;

  template <class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    constexpr float kMostInOpen = 0.005F;
    Lanes::ForEach(begin, end, [&](int64_t /*item*/) {
      const double found = Signed(books->found.sum);
      const Total leeway = books->found.room;
      double missing =
          at_start ? 0 : books->wanted + Signed(books->gained) * (units / kContentUnits) - found;
      const double most = kMostInOpen * Signed(leeway);
      if (open) missing = AtMost(AtLeast(missing, -most), most);
      *books = {{}, 0, {}, found + missing, ShareToReturn(missing, leeway)};
    });
  }
};

// Gives that back.
struct ReturnScalar : ScalarInFluid {
  static constexpr char kName[] = "return_scalar";
  const ScalarBooks* books;

  template <class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    const float share = books->share;
    ForEachCell<Lanes>(begin, end, [&]<class Own>(Own, CellId id, auto cell) {
      cell.Add(share * scalar.law.Leeway(cell.value));
      StoreScalar<Own>(scalar, id, cell);
    });
  }
};

}  // namespace cumulo
