#pragma once

#include "worker/kernels/boundary/wall_law.h"
#include "worker/kernels/measure/probes.h"

namespace cumulo {

// A point of a surface at which the pressure and the shear are found.
struct WallSite {
  // A unit vector into the fluid.
  Vector<float> normal;
  // For a wall's law: the wall's velocity, the cell beside it, and their distance.
  Vector<float> velocity;
  CellId first_cell;
  float distance;
};

// Over time, in lattice units.
struct WallSums {
  double excess_density;
  // On the wall.
  double shear[3];
  double shear_size;
};

// The stress is in each cell's state, so it is carried to the wall like the pressure, whatever the
// wall's motion and curvature. An item is a site.
struct SumWallSites {
  static constexpr char kName[] = "wall_stress";
  static constexpr int kGrain = 32;
  int64_t items;
  int64_t bytes;
  Interpolator flow;
  float viscosity;
  WallLaw law;
  const WallSite* sites;
  WallSums* sums;

  template <class Model, class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    Lanes::ForEach(begin, end, [&](int64_t item) {
      auto state = State<Model, float>::Zero();
      for (int i = flow.first[item]; i < flow.first[item + 1]; ++i) {
        const WeightedCell share = flow.cells[i];
        const auto words = Lanes::template LoadCell<Model>(flow.state, share.cell);
        Unroll<Model::kWords>([&](auto word) { state[word] += share.weight * words[word]; });
      }
      const WallSite site = sites[item];
      Vector<float> shear = ViscousShear<Model>(state, site.normal);
      if (law.kind != WallLaw::kResolved) shear = FollowLaw<Model, Lanes>(site, shear);
      WallSums& sum = sums[item];
      sum.excess_density += state[kDensity];
      Unroll<3>([&](auto axis) { sum.shear[axis] += shear[axis]; });
      sum.shear_size += sqrtf(Dot(shear, shear));
    });
  }

  template <class Model>
  CUMULO_INLINE Vector<float> ViscousShear(const State<Model, float>& s,
                                           const Vector<float>& normal) const {
    const float factor = -(1 + s[kDensity]) * viscosity / (viscosity + 1.F / 6);
    return Plus(Vector<float>::Zero(), factor,
                Across(Times(Model::SecondCumulants(s), normal), normal));
  }

  // Where a law sets the friction, the resolved stress is not the wall's.
  template <class Model, class Lanes>
  CUMULO_INLINE Vector<float> FollowLaw(const WallSite& site, const Vector<float>& resolved) const {
    const Flow<float> first =
        FlowOf(Lanes::template LoadCell<Model>(flow.state, site.first_cell), flow.force);
    const Vector<float> slip = Across(Plus(first.velocity, -1.F, site.velocity), site.normal);
    const Friction<float> friction = FrictionOf(law, sqrtf(Dot(slip, slip)), site.distance);
    return Plus(Plus(resolved, -friction.share, resolved), friction.share * friction.drag, slip);
  }
};

}  // namespace cumulo
