#pragma once

#include "worker/kernels/lattice/storage.h"

namespace cumulo {

// A cell has six faces, in the order of the domain's: the lower and the upper along each axis.
inline constexpr int kCellFaces = 6;

// The way out of a brick through each of its faces.
struct BrickExits {
  // What is added to a cell's id, modulo 2^32, to reach its neighbour in the next brick.
  uint32_t jump[kCellFaces];
  // The cells in use.
  int16_t width, height;
};

// A set of a cell's faces has one bit for each.
struct alignas(4) CellFaces {
  bool fluid;
  // Those with fluid on both sides, those that lie on the brick's own, and those on an outlet.
  uint8_t open, exits, outlets;
};

// Finds any cell's six neighbours, for finite differences. Its arrays are by cell id.
struct CellMap {
  BrickView bricks;
  // By slot.
  const BrickExits* exits;
  CellFaces* faces;

  // Calls visit(cell, its faces, its brick's exits) for the fluid cells of some slots.
  template <class Lanes, class F>
  CUMULO_INLINE void ForEachCell(int64_t begin, int64_t end, const F& visit) const {
    const int cells = Lanes::ShapeOf(bricks).cells();
    for (int64_t slot = begin; slot < end; ++slot) {
      const BrickExits out = exits[slot];
      Lanes::ForEach(slot * cells, (slot + 1) * cells, [&](int64_t cell) {
        const CellFaces own = faces[cell];
        if (own.fluid) visit(static_cast<CellId>(cell), own, out);
      });
    }
  }

  CUMULO_INLINE CellId Beyond(CellId cell, int face, CellFaces own, const BrickExits& out) const {
    if ((own.exits >> face & 1) != 0) return cell + out.jump[face];
    const int stride = face < 2 ? 1 : bricks.shape.width;
    return face % 2 == 0 ? cell - stride : cell + stride;
  }

  // 0 if the face is closed, or if `cell` is 0.
  CUMULO_INLINE CellId Neighbour(CellId cell, int face) const {
    const CellFaces own = faces[cell];
    if ((own.open >> face & 1) == 0) return 0;
    return Beyond(cell, face, own, exits[cell / bricks.shape.cells()]);
  }
};

// Fills in the map from the fluid mask, and copies out the velocities. An item is a slot.
struct MapCells {
  static constexpr char kName[] = "map_cells";
  static constexpr int kGrain = 1;
  int64_t items;
  int64_t bytes;
  CellMap map;
  StateView state;
  BodyForce force;
  Vector<float>* velocities;

  template <class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    const BrickShape shape = Lanes::ShapeOf(map.bricks);
    const auto is_fluid = [&](CellId cell) { return IsFluid(map.bricks.fluid, shape, cell); };
    Lanes::ForEach(begin * shape.cells(), end * shape.cells(), [&](int64_t index) {
      const auto cell = static_cast<CellId>(index);
      if (!is_fluid(cell)) return;
      const BrickExits out = map.exits[cell / shape.cells()];
      const int x = cell % shape.width;
      const int y = cell % shape.cells() / shape.width;
      CellFaces own = {true, 0, 0b110000, 0};
      own.exits |=
          (x == 0) | (x == out.width - 1) << 1 | (y == 0) << 2 | (y == out.height - 1) << 3;
      Unroll<kCellFaces>(
          [&](auto face) { own.open |= is_fluid(map.Beyond(cell, face, own, out)) << face; });
      map.faces[cell] = own;
      velocities[cell] = FlowAt<Lanes>(state, force, cell).velocity;
    });
  }
};

// What the fluid mask does not tell of a cell.
struct MarkedCell {
  CellId cell;
  // The faces that a surface closes, and those of them that are outlets.
  uint8_t closed, outlets;
  // The sum over those of the outlet's density less one.
  float outlet_densities;
};

// An item is a marked cell.
struct MarkCells {
  static constexpr char kName[] = "mark_cells";
  static constexpr int kGrain = 128;
  int64_t items;
  int64_t bytes;
  const MarkedCell* marked;
  CellFaces* faces;
  float* outlet_densities;

  template <class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    Lanes::ForEach(begin, end, [&](int64_t i) {
      const MarkedCell mark = marked[i];
      faces[mark.cell].open &= ~mark.closed;
      faces[mark.cell].outlets = mark.outlets;
      outlet_densities[mark.cell] = mark.outlet_densities;
    });
  }
};

}  // namespace cumulo
