#pragma once

#include "worker/kernels/scalar/totals.h"

// Solids are finite volumes, in the units of the coarsest level. A metal may conduct thousands of
// times better than the fluid, far past what an explicit step could take. So a node's rate of
// change follows its net heat flow with a lag (as in Du Fort and Frankel 1953), which conserves the
// heat and leaves the steady state as it is.

namespace cumulo {

struct SolidNode {
  // The share of its rate that is new in each step, and the same over its heat capacity.
  float renewal, response;
  // From outside the solids it gains `source`, less `anchor` times its value.
  double source;
  float anchor;
  float volume;
  // Its bonds end where the next node's begin.
  uint32_t first_bond;
};

struct SolidBond {
  uint32_t node;
  float conductance;
};

// One step of all solids. An item is a node.
struct Conduct {
  static constexpr char kName[] = "conduct";
  static constexpr int kGrain = 128;
  int64_t items;
  int64_t bytes;
  const SolidNode* nodes;
  const SolidBond* bonds;
  const double* values;
  double* next_values;
  double* rates;
  // What the fluid has taken in this step, which it clears.
  Total* losses;

  template <class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    Lanes::ForEach(begin, end, [&](int64_t i) {
      const SolidNode node = nodes[i];
      const double value = values[i];
      double flow = node.source - node.anchor * value - Signed(losses[i]) / kContentUnits;
      for (uint32_t bond = node.first_bond; bond < nodes[i + 1].first_bond; ++bond) {
        flow += bonds[bond].conductance * (values[bonds[bond].node] - value);
      }
      rates[i] += node.response * flow - node.renewal * rates[i];
      next_values[i] = value + rates[i];
      losses[i] = 0;
    });
  }
};

// Adds up the values of some nodes, by volume. An item is a node.
struct SumSolid {
  static constexpr char kName[] = "solid_monitors";
  static constexpr int kGrain = 512;
  int64_t items;
  int64_t bytes;
  const SolidNode* nodes;
  const double* values;
  double units;
  ValueTotals* totals;

  template <class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    ValueTotals sums = {};
    Lanes::ForEach(begin, end, [&](int64_t i) {
      sums.Add(units * nodes[i].volume * values[i], static_cast<float>(values[i]));
    });
    sums.AddTo<Lanes>(*totals);
  }
};

}  // namespace cumulo
