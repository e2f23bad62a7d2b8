#pragma once

#include "worker/kernels/measure/tally.h"
#include "worker/kernels/scalar/riders.h"

namespace cumulo {

// Cells of one layer across an axis: the ids first + i * stride + j * row_stride.
struct LayerPiece {
  int layer;
  CellId first;
  int count, stride;
  int rows, row_stride;
};

// Sums over a layer's fluid cells and over time. Velocities are in units of the expected speed.
struct LayerSums {
  static constexpr float kUnitsOfSpeed = 0x1p22F;
  static constexpr float kUnitsOfDensity = 0x1p28F;
  // The products of velocities are xx, yy, zz, xy, xz and yz.
  enum Quantity { kCells = 0, kDensity = 1, kVelocity = 2, kProducts = 5, kQuantities = 11 };

  Total of[kQuantities];
};

// An item is a piece.
struct SumLayers {
  static constexpr char kName[] = "plane_averages";
  static constexpr int kGrain = 1;
  int64_t items;
  int64_t bytes;
  BrickView bricks;
  StateView state;
  BodyForce force;
  // As for FlowAt.
  StateView scalar;
  float inverse_expected_speed;
  const LayerPiece* pieces;
  LayerSums* sums;

  template <class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    for (int64_t item = begin; item < end; ++item) {
      const LayerPiece piece = pieces[item];
      LayerSums own = {};
      Lanes::ForEach(0, piece.count * piece.rows, [&](int i) {
        const CellId cell =
            piece.first + i % piece.count * piece.stride + i / piece.count * piece.row_stride;
        if (!IsFluid(bricks.fluid, Lanes::ShapeOf(bricks), cell)) return;
        Add(FlowAt<Lanes>(state, force, scalar, cell), own);
      });
      Unroll<LayerSums::kQuantities>(
          [&](auto i) { Lanes::AtomicAdd(&sums[piece.layer].of[i], own.of[i]); });
    }
  }

  // Each cell is rounded by itself, so that the sums do not depend on the pieces.
  CUMULO_INLINE void Add(Flow<float> flow, LayerSums& to) const {
    const auto add = [&](int quantity, float value) {
      to.of[quantity] += llrintf(LayerSums::kUnitsOfSpeed * value);
    };
    Vector<float>& u = flow.velocity;
    ++to.of[LayerSums::kCells];
    to.of[LayerSums::kDensity] += llrintf(LayerSums::kUnitsOfDensity * flow.excess_density);
    Unroll<3>([&](auto axis) {
      u[axis] *= inverse_expected_speed;
      add(LayerSums::kVelocity + axis, u[axis]);
      add(LayerSums::kProducts + axis, u[axis] * u[axis]);
    });
    add(LayerSums::kProducts + 3, u[0] * u[1]);
    add(LayerSums::kProducts + 4, u[0] * u[2]);
    add(LayerSums::kProducts + 5, u[1] * u[2]);
  }
};

}  // namespace cumulo
