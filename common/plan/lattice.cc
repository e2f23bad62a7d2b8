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
  lattice.across = lattice.size;
  for (int face = 0; face < kFaces; ++face) {
    const v1::Boundary& boundary = FaceOf(spec, face);
    lattice.stops_flow[face] = boundary.has_wall() && boundary.wall().velocity().empty();
  }
  return lattice;
}

Lattice Refined(const v1::Case& spec, const Lattice& coarsest, int level) {
  if (level == 0) return coarsest;
  Lattice lattice = coarsest;
  lattice.level = level;
  lattice.cell_size = std::ldexp(coarsest.cell_size, -level);
  for (int axis = 0; axis < lattice.dimensions; ++axis) {
    lattice.size[axis] = lattice.across[axis] = coarsest.size[axis] << level;
  }
  // Finer cells may fit between the coarsest and a face, or lie beyond it.
  for (int face = 0; face < 2 * lattice.dimensions; ++face) {
    const double spare = NeedForAlignment(FaceOf(spec, face)) > 0
                             ? 0
                             : std::ldexp(coarsest.face_distance[face] - 0.5, level);
    const auto more = static_cast<int>(std::ceil(spare - 0.5 - 1e-6));
    lattice.face_distance[face] = std::min(0.5 + spare - more, 1.);
    lattice.size[face / 2] += more;
    if (face % 2 == 0) lattice.offset[face / 2] = -more;
  }
  lattice.origin += lattice.cell_size * Vec3::From(lattice.offset);
  if (lattice.dimensions == 2) {
    lattice.origin.z = lattice.domain.min.z = -lattice.cell_size / 2;
    lattice.domain.max.z = lattice.cell_size / 2;
  }
  return lattice;
}

Lattice PartOf(Lattice lattice, const CellBox& box) {
  lattice.size = box.size;
  lattice.origin += lattice.cell_size * Vec3::From(box.first);
  for (int axis = 0; axis < 3; ++axis) lattice.offset[axis] += box.first[axis];
  return lattice;
}

double CellsIn(const Bounds& box, const Lattice& lattice) {
  const Bounds inside = Common(box, lattice.domain);
  double cells = 1;
  for (int axis = 0; axis < lattice.dimensions; ++axis) {
    cells *= std::max(inside.max[axis] - inside.min[axis], 0.) / lattice.cell_size;
  }
  return cells;
}

std::vector<Vec3> PeriodicShifts(const Bounds& body, const Lattice& lattice) {
  const Bounds& domain = lattice.domain;
  std::vector<Vec3> shifts;
  for (int copy = 0; copy < 27; ++copy) {
    const Int3 periods = {copy % 3 - 1, copy / 3 % 3 - 1, copy / 9 - 1};
    Vec3 shift;
    bool wanted = true;
    for (int axis = 0; axis < 3; ++axis) {
      if (periods[axis] == 0) continue;
      shift[axis] = periods[axis] * lattice.size[axis] * lattice.cell_size;
      // A body that spans the whole period is cut off by the faces; any other wraps round.
      const bool below = body.min[axis] <= domain.min[axis];
      const bool above = body.max[axis] >= domain.max[axis];
      const bool touches = body.max[axis] > domain.min[axis] && body.min[axis] < domain.max[axis];
      wanted &= axis < lattice.dimensions && lattice.periodic[axis] && touches &&
                (periods[axis] > 0 ? below && !above : above && !below);
    }
    if (wanted) shifts.push_back(shift);
  }
  return shifts;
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
