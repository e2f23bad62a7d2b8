#pragma once

#include <span>
#include <vector>

#include "worker/grid/grid.h"
#include "worker/grid/surfaces.h"
#include "worker/grid/vectors.h"
#include "worker/kernels/lattice/directions.h"

namespace cumulo {

// A link from a fluid cell that meets a surface.
struct CutLink {
  // The part of it that is fluid, above 0 and at most 1.
  float fraction;
  uint16_t patch;
  uint8_t direction;
  // Whether it trades populations with its mirror image in the next cell along a face.
  bool paired = false;
  // Whether the cell at its far end is fluid too. The link back from there is then cut as well.
  bool thin = false;
  // The surface's, into the fluid, where the link meets it.
  PackedNormal normal = {};
};

struct CutCell {
  CellId id;
  Int3 at;
  // Its links are these, in order of direction.
  size_t first_link;
  int link_count;
};

struct CutLinks {
  // In order of id.
  std::vector<CutCell> cells;
  // Not all of them need belong to a cell.
  std::vector<CutLink> links;

  std::span<const CutLink> Of(const CutCell& cell) const {
    return std::span(links).subspan(cell.first_link, cell.link_count);
  }
  // None if the cell has no cut link.
  std::span<const CutLink> Of(CellId id) const;
  // Null if that link is not cut.
  const CutLink* Find(CellId id, int direction) const;
};

// It also tells the grid of the thin links.
CutLinks FindCutLinks(Grid& grid, const Solids& solids, const std::vector<Surface>& surfaces);

// Whether a level owns the piece of a patch that a cell's links meet. By the cells' own places, a
// surface that crosses a seam at a shallow angle would count twice there, or not at all.
bool OwnsSurface(const Grid& grid, const CutLinks& cut, const CutCell& cell,
                 const std::vector<Surface>& surfaces, int patch);

// Tells the grid of the thin links.
void NoteThinLinks(const CutLinks& cut, Grid& grid);

inline Int3 StepOf(int direction) {
  return {Speed(direction, 0), Speed(direction, 1), Speed(direction, 2)};
}

inline int DirectionOf(const Int3& step) { return DirectionOf(step[0], step[1], step[2]); }

// A link in metres. In a 2D case it lies in the plane.
Vec3 LinkVector(const Lattice& lattice, const Int3& step);

// The part of a step that does not lead out through a face.
Int3 AlongFaces(const Lattice& lattice, const Int3& cell, Int3 step);

// The cell that a step leads to, across periodic faces too.
inline Int3 Neighbour(const Lattice& lattice, const Int3& cell, const Int3& step) {
  return lattice.Wrap({cell[0] + step[0], cell[1] + step[1], cell[2] + step[2]});
}

// Where a link meets its surface, kept inside the domain for the sake of formulas.
Vec3 PointOn(const Lattice& lattice, const Int3& cell, const CutLink& link);

}  // namespace cumulo
