#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

#include "common/case/faces.h"
#include "common/cell_box.h"
#include "common/status.h"
#include "common/vec3.h"
#include "cumulo/v1/case.pb.h"

namespace cumulo {

// Where the cells of a domain are. A 2D case is one periodic plane of cells about z = 0.
struct Lattice {
  int dimensions = 3;
  Int3 size = {};
  std::array<bool, 3> periodic = {};
  double cell_size = 0;
  // The lowest corner of the first cell.
  Vec3 origin;
  // From the outermost cell centres to each face, in cells: 1/2 unless the domain's length is no
  // whole number of cells.
  std::array<double, kFaces> face_distance = {};
  // Whether the fluid comes to rest at a face. At any other, the outermost cells carry the flow of
  // one whole cell, wherever the face is.
  std::array<bool, kFaces> stops_flow = {};
  Bounds domain;
  // How many times the domain's cell is halved. Such a lattice may cover only a part of the domain.
  int level = 0;
  // In its own cells: where it starts from the coarsest lattice's origin, and the size of that one.
  Int3 offset = {};
  Int3 across = {};

  // A cell's volume and face, over those of the coarsest.
  double volume_share() const { return std::ldexp(1, -level * dimensions); }
  double area_share() const { return std::ldexp(volume_share(), level); }

  int64_t cells() const { return int64_t{size[0]} * size[1] * size[2]; }
  // What a sum over cells is multiplied by: a 2D case is one metre deep.
  double depth_factor() const { return dimensions == 2 ? 1 / cell_size : 1; }
  double cell_volume() const { return cell_size * cell_size * cell_size * depth_factor(); }

  Vec3 Center(const Int3& cell) const {
    return origin + cell_size * Vec3{cell[0] + 0.5, cell[1] + 0.5, cell[2] + 0.5};
  }
  // The inverse of Center, for any point.
  Vec3 Coordinates(const Vec3& point) const {
    return (point - origin) / cell_size - Vec3{0.5, 0.5, 0.5};
  }
  // Brings a cell into the domain along the periodic axes.
  Int3 Wrap(Int3 cell) const {
    for (int axis = 0; axis < 3; ++axis) {
      const int n = size[axis];
      if (periodic[axis] && (cell[axis] < 0 || cell[axis] >= n))
        cell[axis] = (cell[axis] % n + n) % n;
    }
    return cell;
  }
  bool Holds(const Int3& cell) const {
    return cell[0] >= 0 && cell[0] < size[0] && cell[1] >= 0 && cell[1] < size[1] && cell[2] >= 0 &&
           cell[2] < size[2];
  }
};

// The lattice of a checked case.
absl::StatusOr<Lattice> MakeLattice(const v1::Case& spec);

// The whole domain's lattice on a finer level.
Lattice Refined(const v1::Case& spec, const Lattice& coarsest, int level);

// The part of a lattice that a box of its cells covers.
Lattice PartOf(Lattice lattice, const CellBox& box);

// How many of a lattice's cells would fill the part of a box that is in the domain.
double CellsIn(const Bounds& box, const Lattice& lattice);

// Zero, and the shifts by which periodic faces bring copies of a body back into the domain.
std::vector<Vec3> PeriodicShifts(const Bounds& body, const Lattice& lattice);

// Those of Roberts' additive sequence.
inline constexpr Vec3 kScatterSteps = {0.8191725133961645, 0.6710436067037893, 0.5497004779019703};

// Cell number `index` of a sequence that covers a lattice evenly, and resonates with no wave in it.
Int3 ScatteredCell(const Lattice& lattice, int64_t index);

// The unit vector out of the domain.
inline Vec3 OutwardNormal(int face) { return (face % 2 == 0 ? -1 : 1) * Vec3::Unit(face / 2); }

}  // namespace cumulo
