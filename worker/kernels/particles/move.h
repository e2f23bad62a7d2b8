#pragma once

#include "worker/kernels/particles/carrier.h"
#include "worker/kernels/particles/inertia.h"
#include "worker/kernels/particles/walk.h"

namespace cumulo {

// When a group's particles are released.
struct Births {
  double first, spacing;

  constexpr double Of(int64_t number) const {
    return first + static_cast<double>(number) * spacing;
  }
};

// Brings particles up to the step of the flow, by Heun's method: the fluid's velocity changes
// evenly from the one that a particle remembers to the one at its predicted place. An item is a
// particle.
struct MoveParticles {
  static constexpr char kName[] = "move_particles";
  static constexpr int kGrain = 32;
  // In cells. A tracer on a wall would stay there for ever.
  static constexpr float kTracerMargin = 0.05F;
  // It bounds the work on a particle that is absurdly fast, which then falls behind.
  static constexpr int kMostStrides = 1 << 14;

  int64_t items;
  int64_t bytes;
  Carrier carrier;
  Inertia inertia;
  // In the coarsest cells.
  float radius;
  float restitution;
  // By patch, what becomes of a particle that meets it.
  const Fate* fates;
  Births births;
  // The number of the first item, and that of the first particle that is new since step `from`.
  int64_t first, first_new;
  int64_t from, to;
  // Those that are not new are read from `earlier`, which may be the same.
  const Particle* earlier;
  Particle* particles;

  template <class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    Lanes::ForEach(begin, end, [&](int64_t item) {
      const bool is_new = first + item >= first_new;
      Particle particle = (is_new ? particles : earlier)[item];
      if (particle.fate == Fate::kInside) {
        const double age = static_cast<double>(to) - births.Of(first + item);
        const float left = Follow<Lanes>(
            particle, is_new ? static_cast<float>(age) : static_cast<float>(to - from));
        particle.age = AtLeast(age - left, 0.);
      } else if (earlier == particles) {
        return;
      }
      particles[item] = particle;
    });
  }

 private:
  // Returns the time that is left when it ends.
  template <class Lanes>
  CUMULO_INLINE float Follow(Particle& particle, float left) const {
    const Walker<Lanes> walker = {carrier.terrain, radius, inertia.is_tracer() ? kTracerMargin : 0};
    Footing at = carrier.terrain.FootingOf<Lanes>(particle.at);
    bool stalled = false;
    for (int i = 0; i < kMostStrides && left > 0 && particle.fate == Fate::kInside; ++i) {
      left -= TakeStride(walker, particle, at, left, stalled);
      if (particle.fate == Fate::kInside) walker.CrossSeam(at);
      particle.at = at;
    }
    return particle.fate == Fate::kInside ? 0 : left;
  }

  // Returns the time that it took. `stalled` tells that a bounce ended the last one at its start,
  // which in a corner could go on for ever.
  template <class Lanes>
  CUMULO_INLINE float TakeStride(const Walker<Lanes>& walker, Particle& particle, Footing& at,
                                 float time, bool& stalled) const {
    const auto cells = static_cast<float>(1 << at.level);
    const Flight guess = Predict(particle, cells, time);
    Footing ahead = at;
    walker.Stride(ahead, Scaled(cells * time, guess.mean_velocity),
                  [](const Impact& /*contact*/) { return false; });
    const Vector<float> flow = carrier.VelocityAt<Lanes>(ahead);
    Flight flight = Correct(particle, guess, flow, time);

    const auto stops = [&](const Impact& contact) {
      const BoundingPlane& plane = *contact.plane;
      if (fates[plane.patch] != Fate::kInside) return contact.nearing;
      if (inertia.is_tracer()) return false;
      if (!contact.touching || (!stalled && Dot(particle.velocity, plane.normal) < 0)) return true;
      // It rests on the wall.
      flight.velocity = Rebound(flight.velocity, plane, 0);
      return false;
    };
    const Impact contact = walker.Stride(at, Scaled(cells * time, flight.mean_velocity), stops);
    stalled = contact.touching;
    if (contact.plane == nullptr) {
      particle.flow = flow;
      particle.velocity = flight.velocity;
      return time;
    }
    particle.flow = Between(particle.flow, flow, contact.share);
    particle.velocity = Between(particle.velocity, flight.velocity, contact.share);
    particle.fate = fates[contact.plane->patch];
    if (particle.fate != Fate::kInside) {
      particle.patch = contact.plane->patch;
    } else {
      // Beyond a plane of symmetry, a mirror image of the particle is on its way in.
      particle.velocity =
          Rebound(particle.velocity, *contact.plane, contact.plane->is_wall() ? restitution : 1);
    }
    return contact.share * time;
  }

  // In fluid that does not change. It shortens the time to that of a stride.
  CUMULO_INLINE Flight Predict(const Particle& particle, float cells, float& time) const {
    constexpr int kMostTries = 8;
    Flight flight = {particle.flow, particle.flow};
    for (int i = 0;; ++i) {
      if (!inertia.is_tracer()) {
        flight = inertia.Fly(particle, {}, inertia.RateAt(SlipOf(particle.flow, particle.velocity)),
                             PullOn(particle, particle.velocity, 0), time);
      }
      // One that turns round within the time gets further than its mean velocity tells.
      const float speed = AtLeast(Longest(flight.mean_velocity), Longest(flight.velocity));
      const float strides = cells * time * speed / kLongestStride;
      if (!(strides > 1) || i == kMostTries) return flight;
      time /= std::ceil(inertia.is_tracer() ? strides : Sqrt(strides));
    }
  }

  CUMULO_INLINE Flight Correct(const Particle& particle, const Flight& guess,
                               const Vector<float>& flow, float time) const {
    if (inertia.is_tracer()) return {Between(particle.flow, flow, 0.5F), flow};
    const Vector<float> change = Minus(flow, particle.flow);
    const Vector<float> pull = PullOn(particle, guess.mean_velocity, time / 2);
    const float before = SlipOf(particle.flow, particle.velocity);
    const float after =
        SlipOf(flow, inertia.Fly(particle, change, inertia.RateAt(before), pull, time).velocity);
    // With the mean, a drag that goes as the square settles at once, where either alone would
    // swing.
    return inertia.Fly(particle, change, inertia.RateAt((before + after) / 2), pull, time);
  }

  // After some time at a velocity.
  CUMULO_INLINE Vector<float> PullOn(const Particle& particle, const Vector<float>& velocity,
                                     float time) const {
    const Vector<float> arm = carrier.turns() ? carrier.ArmOf(particle.at) : Vector<float>::Zero();
    return inertia.Pull(carrier.spin, Plus(arm, time, velocity), velocity, particle.flow);
  }

  static CUMULO_INLINE float SlipOf(const Vector<float>& flow, const Vector<float>& velocity) {
    const Vector<float> slip = Minus(flow, velocity);
    return Sqrt(Dot(slip, slip));
  }

  static CUMULO_INLINE Vector<float> Rebound(const Vector<float>& velocity,
                                             const BoundingPlane& plane, float kept) {
    return Plus(velocity, -(1 + kept) * AtMost(Dot(velocity, plane.normal), 0.F), plane.normal);
  }
};

}  // namespace cumulo
