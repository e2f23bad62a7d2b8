#pragma once

#include "worker/kernels/boundary/links.h"
#include "worker/kernels/forcing/flow_control.h"
#include "worker/kernels/forcing/push.h"

namespace cumulo {

// kTileCells cells along x.
struct RowTile {
  // The first one's, from a point on the frame's axis.
  Vector<float> position;
  // A bit for each that is fluid, and for each that is owned.
  uint32_t fluid, owned;
};

// The accelerations that act all over the fluid.
struct ForceField {
  const RowTile* tiles;
  const CellId* cells;
  // A formula's, with a row for each component in each tile; or null.
  const float* accelerations;
  // The frame's, in radians a step.
  Vector<float> spin;
  // Whether velocities are measured at rest.
  bool converts;

  static constexpr int64_t PlaceOf(int64_t cell, int axis) {
    return (cell / kTileCells * 3 + axis) * kTileCells + cell % kTileCells;
  }
};

// Adds a formula's acceleration, a flow control's, buoyancy, and those of a rotating frame. The
// lattice carries the velocity relative to the frame. If velocities are measured at rest, the state
// holds the frame's own as well between the halves, which changes no cumulant. An item is a tile.
struct Accelerate {
  static constexpr char kName[] = "accelerate";
  static constexpr int kGrain = 4;
  int64_t items;
  int64_t bytes;
  Push push;
  ForceField field;
  // Or null.
  FlowControlState* control;
  Vector<float> control_axis;
  // This level's step, and its cell's mass, over those of the coarsest.
  float step_share, mass_share;

  template <class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    const float held =
        control == nullptr ? 0 : step_share * static_cast<float>(control->acceleration);
    Tally<Lanes> momentum;
    for (int64_t at = begin * kTileCells; at < end * kTileCells; at += Lanes::kWidth) {
      RunLanes<Lanes>(at, Scaled(held, control_axis), momentum);
    }
    momentum.Flush();
  }

  template <class Lanes>
  CUMULO_INLINE void RunLanes(int64_t at, const Vector<float>& uniform, Tally<Lanes>& sum) const {
    using R = typename Lanes::Real;
    const RowTile tile = field.tiles[at / kTileCells];
    const int lane = static_cast<int>(at % kTileCells);
    if (tile.fluid >> lane == 0) return;
    const auto cells = Lanes::LoadPlaces(field.cells + at);
    Vector<R> given = push.riders.AddBuoyancy<Lanes>(Spread<R>(uniform), push.state, cells);
    if (field.accelerations != nullptr) {
      Unroll<3>([&](auto axis) {
        given[axis] += Lanes::Load(field.accelerations + ForceField::PlaceOf(at, axis));
      });
    }
    const Vector<R> spin = Spread<R>(field.spin);
    Vector<R> position = Spread<R>(tile.position);
    position[0] += R(static_cast<float>(lane)) + Lanes::Index();
    const Vector<R> frame = field.converts ? Cross(spin, position) : Vector<R>::Zero();
    // Half of all but the Coriolis force.
    const auto steady = [&](const R& density) {
      return Scaled(R(0.5), Plus(given, -density, Cross(spin, frame)));
    };
    const auto carried = [&](const R& density) {
      return push.InQuanta(Scaled(density, frame), 0.5F);
    };

    const auto first = [&](const R& density, const Vector<R>& momentum) {
      // Solves relative = pushed - spin x relative, which keeps the Coriolis force from working.
      const Vector<R> pushed = Plus(momentum, R(1), steady(density));
      const Vector<R> relative =
          Scaled(R(1 / (1 + Dot(field.spin, field.spin))),
                 Plus(Plus(pushed, R(-1), Cross(spin, pushed)), Dot(spin, pushed), spin));
      const Vector<R> kick = push.Dithered(Plus(steady(density), R(-1), Cross(spin, relative)), 0);
      return Plus(kick, R(1), carried(density));
    };
    const auto second = [&](const R& density, const Vector<R>& momentum) {
      const Vector<R> relative = Plus(momentum, R(-1), carried(density));
      const Vector<R> kick = push.Dithered(Plus(steady(density), R(-1), Cross(spin, relative)), 1);
      // By now the zones have had their first half too.
      if (control != nullptr) {
        const R along = R(FlowControlState::kUnits * step_share * mass_share) *
                        Dot(relative, Spread<R>(control_axis));
        sum.Add(&control->momentum, Select(Lanes::Mask(tile.owned >> lane), along, R(0)));
      }
      return Plus(kick, R(-1), carried(density));
    };
    push.Apply<Lanes>(cells, first, second);
  }
};

// Adds a field's share to the accelerations from which the start's pressure is found. An item is a
// tile.
struct AddStartAcceleration {
  static constexpr char kName[] = "add_start_acceleration";
  static constexpr int kGrain = 4;
  int64_t items;
  int64_t bytes;
  ForceField field;
  StateView state;
  Riders riders;
  // Both by cell.
  const Vector<float>* velocities;
  Vector<float>* accelerations;

  template <class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    Lanes::ForEach(begin * kTileCells, end * kTileCells, [&](int64_t at) {
      const CellId cell = field.cells[at];
      if (cell == 0) return;
      // Seen from rest, a frame brings no force.
      Vector<float> sum = Plus(accelerations[cell], field.converts ? 0.F : -2.F,
                               Cross(field.spin, velocities[cell]));
      if (field.accelerations != nullptr) {
        Unroll<3>(
            [&](auto axis) { sum[axis] += field.accelerations[ForceField::PlaceOf(at, axis)]; });
      }
      for (int i = 0; i < riders.count; ++i) {
        const Rider& rider = riders.list[i];
        sum = Plus(sum, FlowAt<Lanes>(state, {}, rider.state, cell).excess_density - rider.neutral,
                   rider.lift);
      }
      accelerations[cell] = sum;
    });
  }
};

}  // namespace cumulo
