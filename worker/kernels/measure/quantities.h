#pragma once

#include "common/cell_box.h"
#include "worker/kernels/collision/models.h"
#include "worker/kernels/measure/higher_cumulants.h"
#include "worker/kernels/measure/neighbours.h"
#include "worker/kernels/scalar/riders.h"

namespace cumulo {

// Works out a quantity in a box of cells, as a field file holds it. An item is a cell.
struct ReadQuantity {
  enum class Kind {
    kVelocity,
    kPressure,
    kStress,
    kVorticity,
    kQ,
    kCumulants,
    kEddyViscosity,
    kCurvature,
    kResolution
  };
  enum Mark : uint8_t { kFluid = 0, kSolid = 1, kBroken = 2 };

  static constexpr char kName[] = "read_quantity";
  static constexpr int kGrain = 128;
  int64_t items;
  int64_t bytes;
  CellBox box;
  // The first item's number in the box.
  int64_t first;
  Neighbours neighbours;
  StateView state;
  // That of the step before, or null.
  StateView previous_state;
  // As for FlowAt: kPressure then reads it.
  StateView scalar;
  BodyForce force;
  Relaxation relaxation;
  float viscosity;
  float expected_speed;
  // A 2D case has no z components but rounding.
  bool flat;
  Kind kind;
  int components;
  // They turn the lattice's units into the file's.
  float scale, offset;
  float* values;
  Mark* marks;

  template <class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    Lanes::ForEach(begin, end, [&](int64_t i) {
      const Int3 at = box.CellAt(first + i);
      const PlacedCell cell = {at, neighbours.finder.IdOf(at)};
      float* out = values + i * components;
      marks[i] = cell.id == 0 ? kSolid : Write<Lanes>(cell, out);
      for (int k = 0; k < components; ++k) out[k] = cell.id == 0 ? 0 : out[k] * scale + offset;
    });
  }

  template <class Lanes>
  CUMULO_INLINE Mark Write(const PlacedCell& cell, float* out) const {
    Flow<float> flow = FlowAt<Lanes>(state, force, scalar, cell.id);
    if (flat) flow.velocity[2] = 0;
    if (kind == Kind::kVelocity) {
      Unroll<3>([&](auto axis) { out[axis] = flow.velocity[axis]; });
    } else if (kind == Kind::kPressure) {
      out[0] = flow.excess_density;
    } else if (kind == Kind::kStress || kind == Kind::kEddyViscosity) {
      WriteStress(WordsAt<kBaseWords, Lanes>(state, cell.id), cell.id, out);
    } else {
      WriteFromNeighbours<Lanes>(cell, flow.velocity, out);
    }
    // NaN fails the comparisons.
    const bool sound = Dot(flow.velocity, flow.velocity) < 1.F / 3 &&
                       flow.excess_density * flow.excess_density < 1e30F;
    return sound ? kFluid : kBroken;
  }

  // The molecular stress, without that of the eddies.
  CUMULO_INLINE void WriteStress(const Base<float>& s, CellId cell, float* out) const {
    const float eddy_viscosity = out[0] = EddyViscosityAt(relaxation, StressOf(s), cell);
    if (kind == Kind::kEddyViscosity) return;
    const float factor = -(1 + s[kDensity]) * viscosity / (viscosity + eddy_viscosity + 1.F / 6);
    const Symmetric<float> stress = Traceless(StressOf(s));
    Unroll<4>([&](auto i) { out[i] = factor * stress[i]; });
    out[4] = flat ? 0 : factor * stress[5];
    out[5] = flat ? 0 : factor * stress[4];
  }

  template <class Lanes>
  CUMULO_INLINE void WriteFromNeighbours(const PlacedCell& cell, const Vector<float>& velocity,
                                         float* out) const {
    if (kind == Kind::kCumulants || kind == Kind::kResolution) {
      const Cube<float> cumulants = CumulantsOf<kDirections>(ArrivedMoments<Lanes>(cell));
      if (kind == Kind::kCumulants) return WriteHigherCumulants(cumulants, out);
      WriteThirdOrderSizes(Keep<kThirdOrderWords>(cumulants), out + 1);
    }
    VelocityDerivatives d = neighbours.Derivatives<Lanes>(state, force, cell);
    if (flat) Unroll<3>([&](auto axis) { d.along[axis][2] = 0; });
    if (kind == Kind::kCurvature) {
      Unroll<3>([&](auto axis) { out[axis] = d.bend[axis][axis]; });
    } else if (kind == Kind::kResolution) {
      Vector<float> advection;
      Unroll<3>([&](auto a) {
        advection[a] = d.along[a][a] * d.along[a][a] + velocity[a] * d.bend[a][a];
      });
      out[0] = Sqrt(Dot(advection, advection)) / expected_speed;
    } else {
      WriteRotation(d.along, out);
    }
  }

  // Those of the three groups that K17 relaxes: sums, differences, and the mixed one.
  static CUMULO_INLINE void WriteThirdOrderSizes(const Values<float, kThirdOrderWords>& s,
                                                 float* out) {
    Vector<float> sums, differences;
    Unroll<3>([&](auto axis) {
      sums[axis] = s[kBaseWords + 2 * axis] + s[kBaseWords + 2 * axis + 1];
      differences[axis] = s[kBaseWords + 2 * axis] - s[kBaseWords + 2 * axis + 1];
    });
    out[0] = Sqrt(Dot(sums, sums));
    out[1] = Sqrt(Dot(differences, differences));
    out[2] = Abs(s[kThirdOrderWords - 1]);
  }

  CUMULO_INLINE void WriteRotation(const Slopes<float>& slopes, float* out) const {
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

  // The raw moments that the last step brought. A model that keeps only some has the rest from the
  // step before. Where a boundary sent a population, the cell's own state stands in.
  template <class Lanes>
  CUMULO_INLINE Cube<float> ArrivedMoments(const PlacedCell& cell) const {
    const auto own = WordsAt<kDirections, Lanes>(state, cell.id);
    if (state.format.words == AllMoments::kWords) return InCube(AllMoments::ToRaw(own));
    Cube<float> arrived = ToPopulations(Expand(Convert<float, kBaseWords>(own)));
    for (int direction = 0; previous_state.data != nullptr && direction < kDirections;
         ++direction) {
      const CellId source = neighbours.Next(cell, Opposite(direction)).id;
      if (source == 0) continue;
      const auto words = WordsAt<kThirdOrderWords, Lanes>(previous_state, source);
      const auto gradients = LoadGradients<Cumulant4, false, float>(
          relaxation, [&](const float* by_cell) { return by_cell[source]; });
      const Cube<float> sent = ToPopulations(
          state.format.words == kBaseWords
              ? Collide<Cumulant>(Convert<float, kBaseWords>(words), relaxation, gradients)
              : Collide<Cumulant4>(words, relaxation, gradients));
      // A fixed index keeps the cubes in registers.
      Unroll<kDirections>([&](auto i) { arrived[i] = i == direction ? sent[i] : arrived[i]; });
    }
    return ToMoments(arrived);
  }
};

}  // namespace cumulo
