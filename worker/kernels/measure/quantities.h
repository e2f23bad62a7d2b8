#pragma once

#include "common/cell_box.h"
#include "worker/kernels/collision/cumulant.h"
#include "worker/kernels/measure/higher_cumulants.h"
#include "worker/kernels/measure/neighbours.h"

namespace cumulo {

// Works out a quantity in a box of cells, as a field file holds it. An item is a cell.
struct ReadQuantity {
  enum class Kind { kVelocity, kPressure, kStress, kVorticity, kQ, kCumulants };
  enum Mark : uint8_t { kFluid = 0, kSolid = 1, kBroken = 2 };

  static constexpr char kName[] = "read_quantity";
  static constexpr int kGrain = 128;
  int64_t items;
  int64_t bytes;
  CellBox box;
  // The first item's number in the box.
  int64_t first;
  Neighbours neighbours;
  const float* state;
  // That of the step before, or null.
  const float* previous_state;
  BodyForce force;
  Relaxation relaxation;
  // A 2D case has no z components but rounding.
  bool flat;
  Kind kind;
  int components;
  // They turn the lattice's units into the file's.
  float scale, offset;
  float* values;
  Mark* marks;

  template <class Model, class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    Lanes::ForEach(begin, end, [&](int64_t i) {
      const Int3 at = box.CellAt(first + i);
      const PlacedCell cell = {at, neighbours.finder.IdOf(at)};
      float* out = values + i * components;
      marks[i] = cell.id == 0 ? kSolid : Write<Model, Lanes>(cell, out);
      for (int k = 0; k < components; ++k) out[k] = cell.id == 0 ? 0 : out[k] * scale + offset;
    });
  }

  template <class Model, class Lanes>
  CUMULO_INLINE Mark Write(const PlacedCell& cell, float* out) const {
    const auto own = Lanes::template LoadCell<Model>(state, cell.id);
    const Flow<float> flow = FlowIn(own);
    if (kind == Kind::kVelocity) {
      Unroll<3>([&](auto axis) { out[axis] = flow.velocity[axis]; });
    } else if (kind == Kind::kPressure) {
      out[0] = flow.excess_density;
    } else if (kind == Kind::kStress) {
      WriteStress<Model>(own, out);
    } else if (kind == Kind::kCumulants) {
      WriteHigherCumulants(Arrivals<Model, Lanes>(cell, own), out);
    } else {
      Values<Vector<float>, 3> slopes;
      Unroll<3>([&](auto axis) { slopes[axis] = Slope<Model, Lanes>(cell, flow.velocity, axis); });
      WriteRotation(slopes, out);
    }
    // NaN fails the comparisons.
    const bool sound = Dot(flow.velocity, flow.velocity) < 1.F / 3 &&
                       flow.excess_density * flow.excess_density < 1e30F;
    return sound ? kFluid : kBroken;
  }

  template <int kWords>
  CUMULO_INLINE Flow<float> FlowIn(const Values<float, kWords>& words) const {
    Flow<float> flow = FlowOf(words, force);
    if (flat) flow.velocity[2] = 0;
    return flow;
  }

  // The viscous stress is -(1 - rate / 2) times this deviator of the second central moments.
  template <class Model>
  CUMULO_INLINE void WriteStress(const State<Model, float>& s, float* out) const {
    const float density = 1 + s[kDensity];
    const float mean = (s[Model::kXX] + s[Model::kYY] + s[Model::kZZ]) / 3;
    Unroll<3>([&](auto axis) { out[axis] = density * (s[Model::kXX + axis] - mean); });
    out[3] = density * s[Model::kXY];
    out[4] = flat ? 0 : density * s[Model::kYZ];
    out[5] = flat ? 0 : density * s[Model::kXZ];
  }

  // `slopes[i][j]` is that of component j along axis i.
  CUMULO_INLINE void WriteRotation(const Values<Vector<float>, 3>& slopes, float* out) const {
    if (kind == Kind::kVorticity) {
      Unroll<3>([&](auto axis) {
        const int next = (axis + 1) % 3;
        const int last = (axis + 2) % 3;
        out[axis] = slopes[next][last] - slopes[last][next];
      });
      return;
    }
    float sum = 0;
    Unroll<3, 3>([&](auto i, auto j) { sum += slopes[i][j] * slopes[j][i]; });
    out[0] = -sum / 2;
  }

  // The velocity's derivative: of second order wherever three fluid cells lie in a row.
  template <class Model, class Lanes>
  CUMULO_INLINE Vector<float> Slope(const PlacedCell& cell, const Vector<float>& own,
                                    int axis) const {
    const int up = DirectionOf(axis == 0 ? 1 : 0, axis == 1 ? 1 : 0, axis == 2 ? 1 : 0);
    const PlacedCell above = neighbours.Next(cell, up);
    const PlacedCell below = neighbours.Next(cell, Opposite(up));
    const PlacedCell near = above.id != 0 ? above : below;
    const bool central = above.id != 0 && below.id != 0;
    const PlacedCell other =
        central ? below : neighbours.Next(near, above.id != 0 ? up : Opposite(up));

    auto slope = Vector<float>::Zero();
    const auto add = [&](CellId id, float weight) {
      if (id == 0) return;
      const Vector<float> u = FlowIn(Lanes::template LoadCell<Model>(state, id)).velocity;
      Unroll<3>([&](auto i) { slope[i] += (above.id != 0 ? weight : -weight) * (u[i] - own[i]); });
    };
    add(near.id, central ? 0.5F : other.id != 0 ? 2.F : 1.F);
    add(other.id, -0.5F);
    return slope;
  }

  // The populations that the last step brought. Where a boundary sent one, the cell's own state
  // stands in, which has no higher cumulants.
  template <class Model, class Lanes>
  CUMULO_INLINE Cube<float> Arrivals(const PlacedCell& cell, const State<Model, float>& own) const {
    Cube<float> arrived = ToPopulations(Model::Expand(own));
    if (previous_state == nullptr) return arrived;
    for (int direction = 0; direction < kDirections; ++direction) {
      const CellId source = neighbours.Next(cell, Opposite(direction)).id;
      if (source == 0) continue;
      const Cube<float> sent = ToPopulations(
          Model::Collide(Lanes::template LoadCell<Model>(previous_state, source), relaxation));
      // A fixed index keeps the cubes in registers.
      Unroll<kDirections>([&](auto i) { arrived[i] = i == direction ? sent[i] : arrived[i]; });
    }
    return arrived;
  }
};

}  // namespace cumulo
