#pragma once

#include <absl/container/inlined_vector.h>

#include <vector>

#include "common/plan/lattice.h"
#include "worker/geometry/scene.h"

namespace cumulo {

// Where a piece touches another piece, another body or a face of the domain. Lengths are in cells,
// from the lowest corner of the piece's cell.
struct PieceSide {
  // Numbered like the domain's faces.
  uint8_t way;
  // Whether what it touches is in the next cell.
  bool crosses;
  // That of a body or a face.
  uint16_t patch;
  float area;
  // Along the axis of `way`.
  float place;
};

// The part of a body that lies in one cell.
struct SolidPiece {
  Int3 cell;
  float volume;
  Vec3 centroid;
  // None is to the fluid.
  absl::InlinedVector<PieceSide, 6> sides;
};

// The cells that a body may have pieces in. At a face, they may reach one past the lattice.
CellBox CellsOfSolid(const Scene& scene, int body, const Lattice& lattice);

// Cuts a body up, by `samples` points along each axis of each cell. The pieces are in the lattice's
// own order. Where bodies overlap, the last one holds.
std::vector<SolidPiece> CutIntoPieces(const Scene& scene, int body, const Lattice& lattice,
                                      int samples);

}  // namespace cumulo
