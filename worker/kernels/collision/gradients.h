#pragma once

#include "worker/kernels/collision/eddy_viscosity.h"
#include "worker/kernels/lattice/storage.h"

namespace cumulo {

// For one word of the fluid mask, and each face of a cell, lower before upper along each axis: the
// cells that have fluid beyond that face, with no wall between.
struct alignas(8) OpenFaces {
  uint32_t bits[6];
};

// Works out the Gradients that a collision needs from differences of the velocity. They are
// central, or one-sided beside a surface. An item is a row of a run, which it marches through along
// z.
struct FindGradients {
  static constexpr char kName[] = "find_gradients";
  static constexpr int kGrain = 1;
  int64_t items;
  int64_t bytes;
  BrickView bricks;
  const OpenFaces* open;
  StateView state;
  BodyForce force;
  Relaxation relaxation;

  template <class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    const BrickShape shape = Lanes::ShapeOf(bricks);
    for (int64_t item = begin; item < end; ++item) {
      const int64_t index = item / shape.height;
      const cumulo::Run run = bricks.runs[index];
      const int y = static_cast<int>(item % shape.height);
      for (int x = 0; y < run.height && x < run.width; x += Lanes::kWidth) {
        const int* slots = bricks.slots + index * bricks.slots_a_run;
        // With the precision known, no branch parts one load from the next.
        if (state.is(Precision::kDouble)) {
          March<Lanes>({state.data, {state.format.words, Precision::kDouble}}, run, slots, x, y);
        } else {
          March<Lanes>({state.data, {state.format.units(), Precision::kSingle}}, run, slots, x, y);
        }
      }
    }
  }

  template <class Lanes, class R = typename Lanes::Real>
  CUMULO_INLINE void March(const StateView& from, const cumulo::Run& run, const int* slots, int x,
                           int y) const {
    const BrickShape shape = Lanes::ShapeOf(bricks);
    const int count = run.width - x < Lanes::kWidth ? run.width - x : Lanes::kWidth;
    const auto cell = [&](int dx, int dy, int z) {
      return CellInRun(run, slots, shape, x + dx, y + dy, z);
    };
    const auto row = [&](int dy, int z) {
      return FlowOf(LoadConserved<Lanes>(from, Row{cell(0, dy, z)}), force).velocity;
    };
    // By face.
    Values<Vector<R>, 6> beyond;
    Vector<R> own = row(0, -1);
    beyond[5] = row(0, 0);
    for (int z = 0; z < run.depth; ++z) {
      beyond[4] = own;
      own = beyond[5];
      beyond[5] = row(0, z + 1);
      beyond[2] = row(-1, z);
      beyond[3] = row(1, z);
      const Vector<float> before = FlowAt<Lanes>(from, force, cell(-1, 0, z)).velocity;
      const Vector<float> after = FlowAt<Lanes>(from, force, cell(count, 0, z)).velocity;
      Unroll<3>([&](auto i) {
        const Values<R, 2> beside = Lanes::Beside(own[i], before[i], after[i], count);
        Unroll<2>([&](auto face) { beyond[face][i] = beside[face]; });
      });
      const int slot = slots[(z + 1) * cumulo::Run::kSlotsInPlane + cumulo::Run::kOwnSlot];
      Write<Lanes>(own, beyond, open[MaskWord(shape, slot, y, x)], x % 32, Row{cell(0, 0, z)});
    }
  }

  template <class Lanes, class R>
  CUMULO_INLINE void Write(const Vector<R>& own, const Values<Vector<R>, 6>& beyond,
                           const OpenFaces faces, int first_bit, Row row) const {
    Slopes<R> slopes;
    Unroll<3>([&](auto axis) {
      const uint32_t lower = faces.bits[2 * axis] >> first_bit;
      const uint32_t upper = faces.bits[2 * axis + 1] >> first_bit;
      const auto has_lower = Lanes::Mask(lower), has_upper = Lanes::Mask(upper);
      const auto central = Lanes::Mask(lower & upper);
      const Vector<R>& below = beyond[2 * axis];
      const Vector<R>& above = beyond[2 * axis + 1];
      Unroll<3>([&](auto i) {
        slopes[axis][i] = Select(central, R(0.5), R(1)) * (Select(has_upper, above[i], own[i]) -
                                                           Select(has_lower, below[i], own[i]));
      });
      if (relaxation.advection == nullptr) return;
      const R bend = (above[axis] - own[axis]) + (below[axis] - own[axis]);
      const R advection = Fma(slopes[axis][axis], slopes[axis][axis], own[axis] * bend);
      Lanes::Store(relaxation.advection + axis * relaxation.cells, row,
                   Select(central, advection, R(0)));
    });
    if (relaxation.eddy_viscosity == nullptr) return;
    const R size = relaxation.eddies == Eddies::kWale ? Wale(slopes) : Amd(slopes);
    Lanes::Store(relaxation.eddy_viscosity, row, R(relaxation.eddy_constant) * size);
  }
};

}  // namespace cumulo
