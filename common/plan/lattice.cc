#include "common/plan/lattice.h"

#include <absl/strings/str_format.h>

#include <cmath>

namespace cumulo {
namespace {

constexpr double kMostCellsAlongAxis = 1e7;
constexpr double kMostCells = 1e12;
constexpr char kCellSize[] = "domain.cell_size";

// How much a face needs to lie on the edge of a cell. Walls and outlets work at any distance.
int NeedForAlignment(const v1::Boundary& face) {
  if (face.has_slip()) return 2;
  return face.has_inlet() ? 1 : 0;
}

void PlaceAxis(const v1::Case& spec, int axis, Lattice& lattice) {
  const double cells = (lattice.domain.max[axis] - lattice.domain.min[axis]) / lattice.cell_size;
  lattice.size[axis] = static_cast<int>(std::lround(cells));
  double spare = cells - lattice.size[axis];
  if (lattice.periodic[axis] || std::abs(spare) < 1e-6 * cells) spare = 0;

  const int low = NeedForAlignment(FaceOf(spec, 2 * axis));
  const int high = NeedForAlignment(FaceOf(spec, 2 * axis + 1));
  const double low_share = low == high ? 0.5 : low < high ? 1 : 0;
  lattice.face_distance[2 * axis] = 0.5 + low_share * spare;
  lattice.face_distance[2 * axis + 1] = 0.5 + (1 - low_share) * spare;
  lattice.origin[axis] = lattice.domain.min[axis] + low_share * spare * lattice.cell_size;
}

}  // namespace

absl::StatusOr<Lattice> MakeLattice(const v1::Case& spec) {
  Lattice lattice;
  lattice.dimensions = Dimensions(spec);
  lattice.cell_size = spec.domain().cell_size();
  lattice.domain = {Vec3::From(spec.domain().min()), Vec3::From(spec.domain().max())};
  if (lattice.dimensions == 2) {
    lattice.domain.min.z = -lattice.cell_size / 2;
    lattice.domain.max.z = lattice.cell_size / 2;
  }

  const Vec3 cells = (lattice.domain.max - lattice.domain.min) / lattice.cell_size;
  if (std::max({cells.x, cells.y, cells.z}) > kMostCellsAlongAxis ||
      cells.x * cells.y * cells.z > kMostCells) {
    return CaseError(kCellSize,
                     absl::StrFormat("%g m gives %.3g x %.3g x %.3g cells, past the limit of %g "
                                     "along an axis and %g in all; use larger cells",
                                     lattice.cell_size, cells.x, cells.y, cells.z,
                                     kMostCellsAlongAxis, kMostCells));
  }
  for (int axis = 0; axis < 3; ++axis) {
    lattice.periodic[axis] = IsPeriodic(spec, axis);
    if (cells[axis] < 0.999) {
      return CaseError(
          kCellSize,
          absl::StrFormat("%g m is more than the domain's %g m along %c; use smaller "
                          "cells, in metres",
                          lattice.cell_size, cells[axis] * lattice.cell_size, 'x' + axis));
    }
    PlaceAxis(spec, axis, lattice);
  }
  for (int face = 0; face < kFaces; ++face) {
    const v1::Boundary& boundary = FaceOf(spec, face);
    lattice.stops_flow[face] = boundary.has_wall() && boundary.wall().velocity().empty();
  }
  return lattice;
}

Int3 ScatteredCell(const Lattice& lattice, int64_t index) {
  Int3 cell;
  for (int axis = 0; axis < 3; ++axis) {
    const double share = std::fmod(0.5 + static_cast<double>(index) * kScatterSteps[axis], 1);
    cell[axis] = static_cast<int>(share * lattice.size[axis]);
  }
  return cell;
}

}  // namespace cumulo
