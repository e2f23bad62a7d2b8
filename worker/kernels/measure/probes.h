#pragma once

#include "worker/kernels/lattice/bricks.h"
#include "worker/kernels/lattice/state.h"

namespace cumulo {

// A cell's share in an interpolated value.
struct WeightedCell {
  CellId cell;
  float weight;
};

// An item is a probe, whose cells are first[item] to first[item + 1].
struct SampleProbes {
  static constexpr char kName[] = "probes";
  static constexpr int kGrain = 32;
  int64_t items;
  int64_t bytes;
  const float* state;
  BodyForce force;
  const int* first;
  const WeightedCell* cells;
  Flow<float>* samples;

  template <class Model, class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    Lanes::ForEach(begin, end, [&](int64_t probe) {
      Flow<float> sum = {};
      for (int i = first[probe]; i < first[probe + 1]; ++i) {
        const WeightedCell share = cells[i];
        const Flow<float> flow = FlowOf(Lanes::template LoadCell<Model>(state, share.cell), force);
        sum.excess_density += share.weight * flow.excess_density;
        Unroll<3>([&](auto axis) { sum.velocity[axis] += share.weight * flow.velocity[axis]; });
      }
      samples[probe] = sum;
    });
  }
};

}  // namespace cumulo
