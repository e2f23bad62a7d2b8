#pragma once

#include "worker/kernels/measure/sections.h"
#include "worker/kernels/measure/wall_sites.h"
#include "worker/kernels/scalar/exchange.h"

namespace cumulo {

// Adds up a scalar's content in the fluid cells, and finds its ends. An item is a slot.
struct SumScalar {
  static constexpr char kName[] = "scalar_monitors";
  static constexpr int kGrain = 1;
  int64_t items;
  int64_t bytes;
  BrickView bricks;
  StateView flow;
  StateView scalar;
  double units;
  ValueTotals* totals;

  template <class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    const BrickShape shape = Lanes::ShapeOf(bricks);
    ValueTotals sums = {};
    WithPrecision<Lanes>(flow.format, [&]<class Own>(Own) {
      for (int64_t row = begin * shape.height; row < end * shape.height; ++row) {
        Lanes::ForEach(0, shape.width, [&](int x) {
          if ((FluidFrom(bricks.fluid, shape, row / shape.height, row % shape.height, x) & 1) == 0)
            return;
          const auto cell = static_cast<CellId>(row * shape.width + x);
          const auto first = [&](const StateView& state) {
            return Own::template LoadUnits<kConservedWords>(state.data, state.format.units(),
                                                            cell)[kDensity];
          };
          sums.Add(units * first(scalar), static_cast<float>(first(scalar) / (1 + first(flow))));
        });
      }
    });
    sums.AddTo<Lanes>(*totals);
  }
};

// What flow and diffusion take through the sections. It is in place of their mass flux.
struct SumScalarSections : SumSections {
  static constexpr char kName[] = "scalar_sections";
  Relaxation relaxation;
  ScalarView scalar;

  template <class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    WithPrecision<Lanes>(state.format, [&]<class Own>(Own) {
      this->Sum<Lanes>(begin, end, [&](CellId id, const Flow<float>& flow) {
        const auto cell = LoadScalar<Own>({state, force, relaxation}, scalar, id);
        return Plus(Convert<float, 3>(cell.DiffusiveFlux()), static_cast<float>(cell.content),
                    flow.velocity);
      });
    });
  }
};

// Adds weighted means of contacts' readings, for the sites of a surface: the value in place of the
// density, and the flux in place of the shear's size. An item is a site.
struct SumContacts {
  static constexpr char kName[] = "surface_scalars";
  static constexpr int kGrain = 32;
  int64_t items;
  int64_t bytes;
  // The contacts of site i are first[i] to first[i + 1], with their numbers in place of cells.
  const int* first;
  const WeightedCell* shares;
  const ContactReading* readings;
  WallSums* sums;

  template <class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    Lanes::ForEach(begin, end, [&](int64_t site) {
      for (int i = first[site]; i < first[site + 1]; ++i) {
        sums[site].shear_size += shares[i].weight * readings[shares[i].cell].flux;
        sums[site].excess_density += shares[i].weight * readings[shares[i].cell].value;
      }
    });
  }
};

}  // namespace cumulo
