#pragma once

#include "worker/kernels/lattice/storage.h"
#include "worker/kernels/measure/monitors.h"

namespace cumulo {

// The densities less one of a closed domain.
struct MassAccount {
  // The mean at the start, and what every cell must gain to get back to it.
  double wanted;
  double missing;
};

// Finds what the seams have lost of a closed domain's mass, and clears the levels' totals.
struct WeighLevels {
  static constexpr char kName[] = "weigh_levels";
  static constexpr int kGrain = 1;

  int64_t items;
  int64_t bytes;
  int levels;
  MonitorTotals* totals;
  // A cell's share in the fluid's volume on the coarsest level, and what the next level's is of it.
  double share, ratio;
  bool at_start;
  MassAccount* account;

  template <class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    Lanes::ForEach(begin, end, [&](int64_t /*item*/) {
      double sum = 0;
      for (int level = levels - 1; level >= 0; --level) {
        sum = ratio * sum + Signed(totals[level].excess_density);
        totals[level] = {};
      }
      const double mean = share * sum / MonitorTotals::kUnitsOfDensity;
      if (at_start) account->wanted = mean;
      account->missing = account->wanted - mean;
    });
  }
};

// Gives it back evenly, which moves nothing. An item is a slot.
struct ReturnMass {
  static constexpr char kName[] = "return_mass";
  static constexpr int kGrain = 1;

  int64_t items;
  int64_t bytes;
  BrickView bricks;
  StateView state;
  const MassAccount* account;

  template <class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    const BrickShape shape = Lanes::ShapeOf(bricks);
    WithPrecision<Lanes>(state.format, [&]<class Own>(Own) {
      const auto missing = static_cast<typename Own::Scalar>(account->missing);
      Lanes::ForEach(begin * shape.cells(), end * shape.cells(), [&](int64_t index) {
        const auto cell = static_cast<CellId>(index);
        if (!IsFluid(bricks.fluid, shape, cell)) return;
        auto words =
            Own::template LoadUnits<kConservedWords>(state.data, state.format.units(), cell);
        words[kDensity] += missing;
        Own::StoreUnits(state.data, state.format.units(), cell, words);
      });
    });
  }
};

}  // namespace cumulo
