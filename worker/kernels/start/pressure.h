#pragma once

#include <bit>

#include "worker/kernels/measure/tally.h"
#include "worker/kernels/start/cell_map.h"

// Conjugate gradients for the density whose pressure leaves the fluid's acceleration with no
// divergence, by finite volumes. Nothing accelerates through a closed face, and an outlet holds its
// density half a cell from the centre. In these kernels an item is a slot.

namespace cumulo {

// The right-hand side.
struct PosePressure {
  static constexpr char kName[] = "pose_pressure";
  static constexpr int kGrain = 1;
  int64_t items;
  int64_t bytes;
  CellMap map;
  const Vector<float>* accelerations;
  // It holds MarkedCell::outlet_densities at first.
  float* residual;
  // The bits of its largest size.
  uint64_t* largest;

  template <class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    uint64_t most = 0;
    map.ForEachCell<Lanes>(begin, end, [&](CellId cell, CellFaces own, const BrickExits& out) {
      // In FP64 the fluxes cancel over a closed region, which has no solution otherwise.
      double outflow = 0;
      Unroll<kCellFaces>([&](auto face) {
        if (((own.open | own.outlets) >> face & 1) == 0) return;
        const CellId other = (own.open >> face & 1) != 0 ? map.Beyond(cell, face, own, out) : cell;
        const float twice = accelerations[cell][face / 2] + accelerations[other][face / 2];
        outflow += face % 2 == 0 ? -twice : twice;
      });
      residual[cell] = static_cast<float>(2 * residual[cell] - 1.5 * outflow);
      const uint64_t bits = std::bit_cast<uint32_t>(fabsf(residual[cell]));
      most = bits > most ? bits : most;
    });
    Lanes::AtomicMax(largest, most);
  }
};

// A dot product in fixed point, of vectors that are each multiplied by `scale` first.
struct DotProduct {
  float scale;
  Total* total;

  CUMULO_INLINE Total Term(float a, float b) const { return llrintf((scale * a) * (scale * b)); }
};

// Moves the solution along the old direction, and turns to the new one.
struct TurnSearch {
  static constexpr char kName[] = "pressure_search";
  static constexpr int kGrain = 1;
  int64_t items;
  int64_t bytes;
  BrickView bricks;
  float step;
  float kept;
  const float* residual;
  float* direction;
  float* solution;

  template <class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    const int cells = Lanes::ShapeOf(bricks).cells();
    Lanes::ForEach(begin * cells, end * cells, [&](int64_t cell) {
      const float old = direction[cell];
      const float left = residual[cell];
      solution[cell] += step * old;
      direction[cell] = left + kept * old;
    });
  }
};

// The negative Laplacian of the direction, and their dot product.
struct ApplyLaplacian {
  static constexpr char kName[] = "pressure_laplacian";
  static constexpr int kGrain = 1;
  int64_t items;
  int64_t bytes;
  CellMap map;
  const float* direction;
  float* image;
  DotProduct product;

  template <class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    Total sum = 0;
    map.ForEachCell<Lanes>(begin, end, [&](CellId cell, CellFaces own, const BrickExits& out) {
      const float here = direction[cell];
      float value = own.outlets == 0 ? 0 : 2 * Lanes::CountBits(own.outlets) * here;
      Unroll<kCellFaces>([&](auto face) {
        const CellId other = (own.open >> face & 1) != 0 ? map.Beyond(cell, face, own, out) : cell;
        value += here - direction[other];
      });
      image[cell] = value;
      sum += product.Term(here, value);
    });
    Lanes::AtomicAdd(product.total, sum);
  }
};

// The residual after a step along the direction, and its squared length.
struct UpdateResidual {
  static constexpr char kName[] = "pressure_residual";
  static constexpr int kGrain = 1;
  int64_t items;
  int64_t bytes;
  BrickView bricks;
  float step;
  const float* image;
  float* residual;
  DotProduct square;

  template <class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    const int cells = Lanes::ShapeOf(bricks).cells();
    Total sum = 0;
    Lanes::ForEach(begin * cells, end * cells, [&](int64_t cell) {
      const float left = residual[cell] - step * image[cell];
      residual[cell] = left;
      sum += square.Term(left, left);
    });
    Lanes::AtomicAdd(square.total, sum);
  }
};

}  // namespace cumulo
