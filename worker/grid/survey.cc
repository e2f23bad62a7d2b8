#include "worker/grid/survey.h"

#include "worker/grid/motion.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <tbb/parallel_for_each.h>

#include <atomic>
#include <cmath>

#include "common/case/check.h"
#include "worker/grid/pockets.h"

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

// By patch, whether it takes any link.
std::vector<uint8_t> FindWet(const CutLinks& cut, size_t patches) {
  std::vector<uint8_t> wet(patches);
  tbb::parallel_for_each(cut.cells, [&](const CutCell& cell) {
    for (const CutLink& link : cut.Of(cell)) {
      const std::atomic_ref flag(wet[link.patch]);
      if (flag.load(std::memory_order_relaxed) == 0) flag = 1;
    }
  });
  return wet;
}

}  // namespace

absl::Status CheckSolids(const Lattice& lattice, const Solids& solids,
                         const std::vector<Surface>& surfaces) {
  if (solids.cells() == lattice.cells()) {
    return CaseError("bodies", solids.vessel() < 0
                                   ? "they fill the whole domain; check their sizes and units"
                                   : "the vessel holds no fluid cell; check its place and units, "
                                     "or use smaller cells");
  }
  const auto is_way_out = [](const Surface& s) {
    return s.rule == Rule::kOutlet || s.is_opening();
  };
  if (std::ranges::any_of(surfaces, is_way_out)) return absl::OkStatus();
  for (int face = 0; face < kFaces; ++face) {
    if (surfaces[face].rule == Rule::kInlet && solids.Narrowest(face / 2) == 0) {
      return BlockedInlet(surfaces[face]);
    }
  }
  return absl::OkStatus();
}

absl::Status CheckBodies(const Lattice& lattice, const Scene& scene, const Solids& solids,
                         const CutLinks& cut, const std::vector<Surface>& surfaces) {
  std::vector<uint8_t> wet = FindWet(cut, surfaces.size());
  for (size_t patch = kFaces; patch < surfaces.size(); ++patch) {
    wet[kFaces + surfaces[patch].body] |= wet[patch];
  }
  for (size_t patch = 0; patch < surfaces.size(); ++patch) {
    const Surface& surface = surfaces[patch];
    if (wet[patch] != 0 || surface.is_part()) continue;
    if (surface.is_opening()) {
      return CaseError(surface.field,
                       "no fluid cell touches this opening; use smaller cells, or "
                       "check that no other body covers it");
    }
    if (surface.body < 0 && surface.rule == Rule::kInlet) return BlockedInlet(surface);
    if (surface.body >= 0 && solids.cells_of(surface.body) == 0) {
      return LostBody(surface, lattice, scene.shapes[surface.body]->bounds());
    }
  }
  return absl::OkStatus();
}

absl::Status CheckFaces(const Lattice& lattice, const CutLinks& cut,
                        const std::vector<Surface>& surfaces) {
  std::vector<int> left_out;
  for (int face = 0; face < kFaces; ++face) {
    if (!lattice.periodic[face / 2] && !surfaces[face].is_given()) left_out.push_back(face);
  }
  if (left_out.empty()) return absl::OkStatus();
  const std::vector<uint8_t> wet = FindWet(cut, surfaces.size());
  std::vector<std::string> missing;
  for (const int face : left_out) {
    if (wet[face] != 0) missing.push_back(surfaces[face].name);
  }
  return missing.empty() ? absl::OkStatus() : MissingFaces(missing);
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
