#pragma once

#include "worker/kernels/scalar/riders.h"

namespace cumulo {

// A cell's share in an interpolated value.
struct WeightedCell {
  CellId cell;
  float weight;
};

CUMULO_INLINE void AddShare(Flow<float>& sum, float weight, const Flow<float>& flow) {
  sum.excess_density += weight * flow.excess_density;
  Unroll<3>([&](auto axis) { sum.velocity[axis] += weight * flow.velocity[axis]; });
}

// The flow at some points. The cells of point i are first[i] to first[i + 1].
struct Interpolator {
  StateView state;
  BodyForce force;
  const int* first;
  const WeightedCell* cells;
  // As for FlowAt.
  StateView scalar = {};

  template <class Lanes>
  CUMULO_INLINE Flow<float> At(int64_t point) const {
    Flow<float> sum = {};
    for (int i = first[point]; i < first[point + 1]; ++i) {
      const WeightedCell share = cells[i];
      AddShare(sum, share.weight, FlowAt<Lanes>(state, force, scalar, share.cell));
    }
    return sum;
  }
};

// An item is a probe.
struct SampleProbes {
  static constexpr char kName[] = "probes";
  static constexpr int kGrain = 32;
  int64_t items;
  int64_t bytes;
  Interpolator flow;
  Flow<float>* samples;

  template <class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    Lanes::ForEach(begin, end, [&](int64_t i) { samples[i] = flow.At<Lanes>(i); });
  }
};

// Sums over time of the velocity's components and the excess density, and of their squares.
struct PointSums {
  double value[4];
  double square[4];
};

// An item is a point.
struct SumPoints {
  static constexpr char kName[] = "point_means";
  static constexpr int kGrain = 32;
  int64_t items;
  int64_t bytes;
  Interpolator flow;
  PointSums* sums;

  template <class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    Lanes::ForEach(begin, end, [&](int64_t point) {
      const Flow<float> now = flow.At<Lanes>(point);
      Unroll<4>([&](auto i) {
        const double value = i < 3 ? now.velocity[i % 3] : now.excess_density;
        sums[point].value[i] += value;
        sums[point].square[i] += value * value;
      });
    });
  }
};

}  // namespace cumulo
