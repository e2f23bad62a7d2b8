#pragma once

#include "worker/kernels/lattice/cell_finder.h"
#include "worker/kernels/lattice/directions.h"
#include "worker/kernels/lattice/state.h"
#include "worker/kernels/particles/particle.h"

// What a particle needs to know of the grid: its cells, the planes that bound them, and its seams.

namespace cumulo {

constexpr int DirectionAlong(const Int3& step) { return DirectionOf(step[0], step[1], step[2]); }

CUMULO_INLINE Vector<float> InCells(const Int3& step) {
  return {static_cast<float>(step[0]), static_cast<float>(step[1]), static_cast<float>(step[2])};
}

// The step to one of the 8 cells around a point, with a bit for each axis. Corner 0 is the home.
CUMULO_INLINE Int3 StepToCorner(const Vector<float>& offset, int corner) {
  Int3 step;
  Unroll<3>([&](auto axis) { step[axis] = (corner >> axis & 1) * (offset[axis] < 0 ? -1 : 1); });
  return step;
}

// A piece of a surface, as one cell's cut links see it. Points are offsets from that cell.
struct BoundingPlane {
  enum Kind : uint16_t {
    // An inlet, an outlet or a far field.
    kOpen,
    // A slip face.
    kMirror,
    // A wall along which the fluid in the next cell may slide.
    kSlippery,
    // A wall at which the fluid has the wall's velocity.
    kNoSlip,
  };

  // Into the fluid.
  Vector<float> normal;
  float distance;
  Vector<float> velocity;
  // A bit for each direction whose link passes through the plane where the surface has ended.
  uint32_t gaps;
  uint16_t patch;
  Kind kind;

  constexpr bool is_wall() const { return kind >= kSlippery; }
  CUMULO_INLINE float HeightOf(const Vector<float>& point) const {
    return distance + Dot(normal, point);
  }
  // Whether the surface is there at the foot of a point. The link to the cell behind it tells.
  CUMULO_INLINE bool Underlies(const Vector<float>& point) const {
    const float depth = (Abs(normal[0]) + Abs(normal[1]) + Abs(normal[2])) / 2;
    const Vector<float> behind = Plus(point, -HeightOf(point) - depth, normal);
    Int3 step;
    Unroll<3>([&](auto axis) { step[axis] = (behind[axis] > 0.5F) - (behind[axis] < -0.5F); });
    return (gaps >> DirectionAlong(step) & 1) == 0;
  }
};

// What sets a cell apart from one in the open. For any other cell it is all zeros.
struct BorderCell {
  // A bit for each direction whose link is cut.
  uint32_t cut;
  uint32_t first_plane;
  uint8_t planes;
  // Added to its level, the one that owns its space.
  int8_t to_owner;
  // The centres of the next finer and coarser cells lie on its diagonal links. A bit for each that
  // a wall hides, by the axes along which the link rises.
  uint8_t hidden_finer, hidden_coarser;

  constexpr bool Cuts(const Int3& step) const { return (cut >> DirectionAlong(step) & 1) != 0; }
};

// Which cells of a word of the fluid mask are BorderCells, and the index of the first.
struct BorderWord {
  uint32_t bits;
  uint32_t first;
};

struct TerrainLevel {
  CellFinder finder;
  std::array<bool, 3> periodic;
  // Where its lattice starts, in its own cells from the coarsest one's origin.
  Int3 first_cell;
  BodyForce force;
  const BorderWord* words;
  const BorderCell* borders;
  const BoundingPlane* planes;

  // The cell that a step leads to, across periodic faces too.
  CUMULO_INLINE Int3 Beyond(Int3 cell, const Int3& step) const {
    Unroll<3>([&](auto axis) {
      const int size = periodic[axis] ? finder.size[axis] : 0;
      cell[axis] += step[axis];
      cell[axis] += cell[axis] < 0 ? size : cell[axis] >= size ? -size : 0;
    });
    return cell;
  }

  // -1 for a cell in the open.
  template <class Lanes>
  CUMULO_INLINE int64_t BorderIndex(CellId id) const {
    const MaskBit bit = BitOf(finder.shape, id);
    const BorderWord word = words[bit.word];
    if ((word.bits >> bit.place & 1) == 0) return -1;
    return word.first + Lanes::CountBits(word.bits & ((1U << bit.place) - 1));
  }

  template <class Lanes>
  CUMULO_INLINE BorderCell BorderOf(CellId id) const {
    const int64_t index = BorderIndex<Lanes>(id);
    return index < 0 ? BorderCell{} : borders[index];
  }
};

// Whereabouts, with what the terrain says of the home.
struct Footing : Whereabouts {
  BorderCell border;
};

struct Terrain {
  // From the coarsest on.
  const TerrainLevel* levels;
  int finest;
  int dimensions;

  // Those around a point.
  constexpr int corners() const { return 1 << dimensions; }

  template <class Lanes>
  CUMULO_INLINE Footing FootingOf(const Whereabouts& at) const {
    const TerrainLevel& level = levels[at.level];
    return {at, level.BorderOf<Lanes>(level.finder.IdOf(at.cell))};
  }

  // In the coarsest cells, from that lattice's origin. A 2D case has zero for z.
  CUMULO_INLINE Vector<double> PositionOf(const Whereabouts& at) const {
    Vector<double> position = {};
    const double size = 1.F / static_cast<float>(1 << at.level);
    Unroll<3>([&](auto axis) {
      if (axis >= dimensions) return;
      const int cell = levels[at.level].first_cell[axis] + at.cell[axis];
      position[axis] = size * (cell + 0.5 + at.offset[axis]);
    });
    return position;
  }

  // The reverse, for a position in the domain. It is false unless the position is in the fluid, or
  // up to `slack` cells behind its surface.
  template <class Lanes>
  CUMULO_INLINE bool Locate(const Vector<double>& position, float slack, Whereabouts& found) const {
    for (int number = finest; number >= 0; --number) {
      const TerrainLevel& level = levels[number];
      Int3 nearest = {};
      Vector<float> offset = {};
      Unroll<3>([&](auto axis) {
        if (axis >= dimensions) return;
        const double along = position[axis] * (1 << number) - level.first_cell[axis];
        nearest[axis] = static_cast<int>(std::floor(along));
        offset[axis] = static_cast<float>(along - nearest[axis] - 0.5);
      });
      for (int corner = 0; corner < corners(); ++corner) {
        const Int3 step = StepToCorner(offset, corner);
        found = {level.Beyond(nearest, step), number, Minus(offset, InCells(step))};
        const CellId id = level.finder.IdOf(found.cell);
        if (id == 0) continue;
        const BorderCell border = level.BorderOf<Lanes>(id);
        // Only a surface leaves a cell the space that is nearer to another.
        if (border.to_owner != 0 || (corner > 0 && !border.Cuts({-step[0], -step[1], -step[2]})))
          continue;
        if (Sees(level, border, found.offset, slack)) return true;
      }
    }
    return false;
  }

 private:
  static CUMULO_INLINE bool Sees(const TerrainLevel& level, const BorderCell& border,
                                 const Vector<float>& point, float slack) {
    for (int i = 0; i < border.planes; ++i) {
      const BoundingPlane& plane = level.planes[border.first_plane + i];
      if (plane.HeightOf(point) < -slack && plane.Underlies(point)) return false;
    }
    return true;
  }
};

}  // namespace cumulo
