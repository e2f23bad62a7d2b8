#include "worker/grid/survey.h"

#include "worker/grid/motion.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <cmath>

namespace cumulo {
namespace {

absl::Status LostBody(const Surface& surface, const Lattice& lattice, const Bounds& bounds) {
  const auto corners = [&](const Bounds& box) {
    return absl::StrCat(PointText(box.min, lattice.dimensions), " to ",
                        PointText(box.max, lattice.dimensions));
  };
  return CaseError(
      absl::StrCat("bodies[", surface.body, "]"),
      absl::StrFormat(
          "`%s` fills no cell and lies between no two. It spans %s, the domain spans %s, and a "
          "cell is %g m; check its place and size, or use cells smaller "
          "than it is",
          surface.name, corners(bounds), corners(lattice.domain), lattice.cell_size));
}

}  // namespace

absl::Status CheckBodies(const Lattice& lattice, const Scene& scene, const Solids& solids,
                         const CutLinks& cut, const std::vector<Surface>& surfaces) {
  std::vector<bool> met(scene.shapes.size());
  for (size_t body = 0; body < met.size(); ++body) met[body] = solids.cells_of(body) > 0;
  if (std::ranges::count(met, false) == 0) return absl::OkStatus();
  for (const CutCell& cell : cut.cells) {
    for (const CutLink& link : cut.Of(cell)) {
      if (link.patch >= kFaces) met[surfaces[link.patch].body] = true;
    }
  }
  const size_t lost = std::find(met.begin(), met.end(), false) - met.begin();
  if (lost == met.size()) return absl::OkStatus();
  return LostBody(surfaces[kFaces + lost], lattice, scene.shapes[lost]->bounds());
}

absl::Status CheckSolids(const v1::Case& spec, const Lattice& lattice, const Solids& solids) {
  if (solids.cells() == lattice.cells()) {
    return CaseError("bodies", "they fill the whole domain; check their sizes and units");
  }
  for (int face = 0; face < kFaces; ++face) {
    const int axis = face / 2;
    bool other_way_out = false;
    for (int other = 0; other < kFaces; ++other) {
      other_way_out |= other / 2 != axis && FaceOf(spec, other).has_outlet();
    }
    if (FaceOf(spec, face).has_inlet() && !other_way_out && solids.Narrowest(axis) == 0) {
      return CaseError("bodies", absl::StrFormat("they block the whole section that the inlet %s "
                                                 "feeds; check their sizes, or use cells smaller "
                                                 "than the gaps",
                                                 kFaceNames[face]));
    }
  }
  return absl::OkStatus();
}

GeometryHints Survey(const Grid& grid, const Solids& solids, const CutLinks& cut,
                     const std::vector<Surface>& surfaces) {
  const Lattice& lattice = grid.lattice();
  GeometryHints hints;
  hints.is_fluid = [&grid](const Int3& cell) { return grid.IdOf(cell) != 0; };
  hints.porosity = static_cast<double>(grid.fluid_cells()) / static_cast<double>(lattice.cells());
  for (int axis = 0; axis < 3; ++axis) hints.narrowest[axis] = solids.Narrowest(axis);

  for (const CutCell& cell : cut.cells) {
    for (const CutLink& link : cut.Of(cell)) {
      if (link.patch >= kFaces && !surfaces[link.patch].is_opening())
        hints.surface_area += AreaOf(lattice, link);
    }
  }
  return hints;
}

}  // namespace cumulo
