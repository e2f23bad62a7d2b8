#pragma once

#include "common/limits.h"
#include "worker/kernels/forcing/push.h"
#include "worker/kernels/particles/terrain.h"

namespace cumulo {

// The flow that carries the particles.
struct Carrier {
  Terrain terrain;
  // By level.
  Values<StateView, kFinestLevel + 1> states;
  // A rotating frame's, in radians a step, and a point on its axis, as a position.
  Vector<float> spin;
  Vector<double> pivot;
  // Whether the states hold velocities at rest.
  bool converts;

  constexpr bool turns() const { return spin.at[0] != 0 || spin.at[1] != 0 || spin.at[2] != 0; }

  // From the frame's axis, in the coarsest cells.
  CUMULO_INLINE Vector<float> ArmOf(const Whereabouts& at) const {
    return Convert<float, 3>(Plus(terrain.PositionOf(at), -1., pivot));
  }

  // What is added to the lattice's velocity to give the case's.
  CUMULO_INLINE Vector<float> FrameVelocityAt(const Whereabouts& at) const {
    return converts ? Cross(spin, ArmOf(at)) : Vector<float>::Zero();
  }

  // Trilinear, among the cells that the home's links reach. Zero where the flow has diverged.
  template <class Lanes>
  CUMULO_INLINE Vector<float> VelocityAt(const Footing& at) const {
    const TerrainLevel& level = terrain.levels[at.level];
    Vector<float> sum = {}, middle = {};
    float weights = 0;
    bool whole = true;
    Unroll<8>([&](auto corner) {
      if (corner >= terrain.corners()) return;
      const Int3 step = StepToCorner(at.offset, corner);
      const CellId id = at.border.Cuts(step) ? 0 : level.finder.IdOf(level.Beyond(at.cell, step));
      // With no branch before them, a GPU has all eight loads under way at once.
      const Vector<float> velocity = FlowAt<Lanes>(states[at.level], level.force, id).velocity;
      float weight = id == 0 ? 0 : 1;
      Unroll<3>([&](auto axis) {
        // The home never counts for nothing.
        const float along = AtMost(Abs(at.offset[axis]), 0.999F);
        weight *= step[axis] != 0 ? along : 1 - along;
      });
      sum = Plus(sum, weight, velocity);
      middle = Plus(middle, weight, InCells(step));
      weights += weight;
      whole &= id != 0;
    });
    middle = Scaled(1 / weights, middle);
    Vector<float> velocity =
        Minus(Scaled(1 / weights, sum), FrameVelocityAt({at.cell, at.level, middle}));
    if (!whole) velocity = TowardsWall(at, middle, velocity);
    if (terrain.dimensions == 2) velocity[2] = 0;
    return Dot(velocity, velocity) < 1 ? velocity : Vector<float>::Zero();
  }

 private:
  // Takes the velocity at `middle` on to a point that is nearer to a surface. At a wall with no
  // slip, the flow across falls as the square of the distance, which keeps tracers from gathering.
  CUMULO_INLINE Vector<float> TowardsWall(const Footing& at, const Vector<float>& middle,
                                          const Vector<float>& velocity) const {
    const BoundingPlane* planes = terrain.levels[at.level].planes + at.border.first_plane;
    const BoundingPlane* nearest = nullptr;
    float least = 1;
    for (const BoundingPlane* plane = planes; plane < planes + at.border.planes; ++plane) {
      const float height = AtLeast(plane->HeightOf(at.offset), 0.F);
      const float known = plane->HeightOf(middle);
      if (plane->kind == BoundingPlane::kOpen || height >= least * known) continue;
      if (!plane->Underlies(at.offset)) continue;
      least = height / known;
      nearest = plane;
    }
    if (nearest == nullptr) return velocity;
    const Vector<float> relative = Minus(velocity, nearest->velocity);
    const Vector<float> kept =
        Plus(relative, (least - 1) * Dot(relative, nearest->normal), nearest->normal);
    return Plus(nearest->velocity, nearest->kind == BoundingPlane::kNoSlip ? least : 1.F, kept);
  }
};

}  // namespace cumulo
