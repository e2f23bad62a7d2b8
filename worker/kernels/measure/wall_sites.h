#pragma once

#include "worker/kernels/boundary/wall_law.h"
#include "worker/kernels/collision/eddy_viscosity.h"
#include "worker/kernels/measure/probes.h"

namespace cumulo {

// A point of a surface at which the pressure and the shear are found.
struct WallSite {
  int level;
  // A unit vector into the fluid.
  Vector<float> normal;
  // For a wall's law: the wall's velocity, the cell beside it and the outer one, and their
  // distances.
  Vector<float> velocity;
  CellId first_cell, outer_cell;
  float distance, outer_distance;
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
  Relaxation relaxation;
  WallLaw law;
  // It skips the sites of other levels.
  int level;
  const WallSite* sites;
  WallSums* sums;

  template <class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    Lanes::ForEach(begin, end, [&](int64_t item) {
      if (sites[item].level != level) return;
      auto state = Base<float>::Zero();
      for (int i = flow.first[item]; i < flow.first[item + 1]; ++i) {
        const WeightedCell share = flow.cells[i];
        const Base<float> words = WithShearStress<Lanes>(share.cell);
        Unroll<kBaseWords>([&](auto word) { state[word] += share.weight * words[word]; });
      }
      const WallSite site = sites[item];
      Vector<float> shear = Across(Times(StressOf(state), site.normal), site.normal);
      if (law.kind != WallLaw::kResolved) shear = FollowLaw<Lanes>(site, shear);
      WallSums& sum = sums[item];
      sum.excess_density += state[kDensity];
      Unroll<3>([&](auto axis) { sum.shear[axis] += shear[axis]; });
      sum.shear_size += sqrtf(Dot(shear, shear));
    });
  }

  // A cell's words, with the molecular and the eddies' stress in place of its second cumulants.
  template <class Lanes>
  CUMULO_INLINE Base<float> WithShearStress(CellId cell) const {
    Base<float> s = WordsAt<kBaseWords, Lanes>(flow.state, cell);
    const float all = viscosity + EddyViscosityAt(relaxation, StressOf(s), cell);
    const float factor = -(1 + s[kDensity]) * all / (all + 1.F / 6);
    Unroll<6>([&](auto i) { s[kStress + i] *= factor; });
    return s;
  }

  // Where a law sets the friction, the resolved stress is not the wall's.
  template <class Lanes>
  CUMULO_INLINE Vector<float> FollowLaw(const WallSite& site, const Vector<float>& resolved) const {
    const auto over_wall = [&](CellId cell) {
      return Plus(FlowAt<Lanes>(flow.state, flow.force, cell).velocity, -1.F, site.velocity);
    };
    const Vector<float> slip = Across(over_wall(site.first_cell), site.normal);
    const Friction<float> friction =
        FrictionOf(law, slip, site.distance, over_wall(site.outer_cell), site.outer_distance);
    return Plus(Plus(resolved, -friction.share, resolved), friction.share * friction.drag, slip);
  }
};

}  // namespace cumulo
