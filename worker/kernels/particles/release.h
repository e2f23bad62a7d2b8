#pragma once

#include "worker/kernels/particles/carrier.h"
#include "worker/kernels/particles/walk.h"
#include "worker/kernels/scramble.h"

namespace cumulo {

// The random numbers of one particle, which depend on nothing but a seed and its number.
class Draws {
 public:
  constexpr Draws(uint64_t seed, int64_t number) : key_(Scramble(Scramble(seed) + number)) {}

  constexpr uint64_t Bits() { return Scramble(key_++); }
  constexpr float Share() { return ShareOf(Bits()); }

 private:
  uint64_t key_;
};

// Where a group's particles start.
struct ParticleSource {
  enum Kind { kPoints, kBox, kInlet };
  // The tries for a point of a box that is in the fluid.
  static constexpr int kMostTries = 1 << 16;

  Kind kind;
  uint64_t seed;
  // The points; one point of a box; or where the links along `axis` meet an inlet.
  const Whereabouts* sites;
  int64_t site_count;
  // A box's lowest corner and its edges, as positions.
  Vector<double> corner, edges;
  // An inlet's normal, into the fluid, and the axis that is nearest to it. Each site stands for one
  // cell's shadow along that axis. These are the sums of their areas, up to and with each.
  Vector<float> inward;
  int axis;
  const uint64_t* areas;

  template <class Lanes>
  CUMULO_INLINE bool TryBox(const Terrain& terrain, Draws& draws, Whereabouts& found) const {
    Vector<double> position;
    Unroll<3>([&](auto i) { position[i] = corner[i] + edges[i] * draws.Share(); });
    // A flat box may lie in a face.
    return terrain.Locate<Lanes>(position, 1e-3F, found);
  }

  // Evenly over the inlet.
  template <class Lanes>
  CUMULO_INLINE bool TryInlet(const Terrain& terrain, Draws& draws, Footing& found) const {
    const uint64_t area = draws.Bits() % areas[site_count - 1];
    int64_t low = 0;
    for (int64_t high = site_count - 1; low < high;) {
      const int64_t middle = (low + high) / 2;
      if (areas[middle] > area) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    const Whereabouts site = sites[low];
    Vector<float> aside, along;
    Unroll<3>([&](auto i) {
      aside[i] = i != axis && i < terrain.dimensions ? draws.Share() - 0.5F : 0;
      along[i] = i == axis ? 1 / inward[i] : 0;
    });
    found = terrain.FootingOf<Lanes>({site.cell, site.level, {}});
    const Vector<float> way = Plus(Plus(site.offset, 1.F, aside), -Dot(aside, inward), along);
    return !Walker<Lanes>{terrain}.Slide(found, way);
  }
};

// An item is a particle.
struct ReleaseParticles {
  static constexpr char kName[] = "release_particles";
  static constexpr int kGrain = 32;
  int64_t items;
  int64_t bytes;
  Carrier carrier;
  ParticleSource source;
  // Whether they start with a velocity of their own, as the case measures it.
  bool thrown;
  Vector<float> velocity;
  // The number of the first item.
  int64_t first;
  Particle* particles;

  template <class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    Lanes::ForEach(begin, end, [&](int64_t item) {
      const Footing at = Place<Lanes>(first + item);
      const Vector<float> flow = carrier.VelocityAt<Lanes>(at);
      particles[item] = {at,   thrown ? Minus(velocity, carrier.FrameVelocityAt(at)) : flow,
                         flow, Fate::kInside,
                         0,    0};
    });
  }

 private:
  template <class Lanes>
  CUMULO_INLINE Footing Place(int64_t number) const {
    Draws draws(source.seed, number);
    if (source.kind == ParticleSource::kInlet) return PlaceOnInlet<Lanes>(draws);
    for (int i = 0; source.kind == ParticleSource::kBox && i < source.kMostTries; ++i) {
      if (Whereabouts found; source.TryBox<Lanes>(carrier.terrain, draws, found)) {
        return carrier.terrain.FootingOf<Lanes>(found);
      }
    }
    return carrier.terrain.FootingOf<Lanes>(source.sites[number % source.site_count]);
  }

  // In proportion to the inflow as it is now, whatever its profile and however weak: a Metropolis
  // chain of even draws. In a laminar pipe, each halves what is left of the even start.
  template <class Lanes>
  CUMULO_INLINE Footing PlaceOnInlet(Draws& draws) const {
    constexpr int kDraws = 12;
    constexpr int kMostDraws = 256;
    Footing chosen = carrier.terrain.FootingOf<Lanes>(source.sites[0]);
    // Where nothing flows in, the first draw in the fluid stands.
    float chosen_inflow = -1;
    for (int i = 0, flowing = 0; i < kMostDraws && flowing < kDraws; ++i) {
      Footing drawn;
      if (!source.TryInlet<Lanes>(carrier.terrain, draws, drawn)) continue;
      const float inflow = AtLeast(Dot(carrier.VelocityAt<Lanes>(drawn), source.inward), 0.F);
      if (inflow > 0) ++flowing;
      if (chosen_inflow >= 0 && inflow <= draws.Share() * chosen_inflow) continue;
      chosen = drawn;
      chosen_inflow = inflow;
    }
    return chosen;
  }
};

}  // namespace cumulo
