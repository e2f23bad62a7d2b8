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
std::vector<uint8_t> FindWet(const Layout& layout, size_t patches) {
  std::vector<uint8_t> wet(patches);
  for (const LevelLayout& level : layout.levels) {
    tbb::parallel_for_each(level.cut.cells, [&](const CutCell& cell) {
      for (const CutLink& link : level.cut.Of(cell)) {
        const std::atomic_ref flag(wet[link.patch]);
        if (flag.load(std::memory_order_relaxed) == 0 && level.grid->Owns(cell.id)) flag = 1;
      }
    });
  }
  return wet;
}

// The smallest share of fluid in any cross-section normal to an axis.
double Narrowest(const Layout& layout, int axis) {
  std::vector<std::vector<int64_t>> counts(layout.levels.size());
  std::ranges::transform(layout.levels, counts.begin(),
                         [&](const LevelLayout& level) { return level.solids->CountFluid(axis); });
  double least = kEndless;
  for (const Layer& layer : ListLayers(layout.territories, axis)) {
    double area = 0;
    for (size_t level = 0; level < layer.places.size(); ++level) {
      area += static_cast<double>(counts[level][layer.places[level]]) *
              layout.territories[level]->lattice.area_share();
    }
    least = std::min(least, area);
  }
  return least * layout.coarsest().size[axis] / static_cast<double>(layout.coarsest().cells());
}

}  // namespace

double FluidVolume(const Layout& layout) {
  double cells = 0;
  for (const LevelLayout& level : layout.levels) {
    cells += static_cast<double>(level.grid->owned_cells()) * level.grid->lattice().volume_share();
  }
  return cells;
}

double SolidVolume(const Layout& layout, int body) {
  double cells = 0;
  for (const LevelLayout& level : layout.levels) {
    cells += static_cast<double>(body < 0 ? level.solids->cells() : level.solids->cells_of(body)) *
             level.grid->lattice().volume_share();
  }
  return cells;
}

absl::Status CheckSolids(const Layout& layout, const std::vector<Surface>& surfaces) {
  if (FluidVolume(layout) == 0) {
    return CaseError("bodies", layout.levels[0].solids->vessel() < 0
                                   ? "they fill the whole domain; check their sizes and units"
                                   : "the vessel holds no fluid cell; check its place and units, "
                                     "or use smaller cells");
  }
  const auto is_way_out = [](const Surface& s) {
    return s.rule == Rule::kOutlet || s.is_opening();
  };
  if (std::ranges::any_of(surfaces, is_way_out)) return absl::OkStatus();
  for (int face = 0; face < kFaces; ++face) {
    if (surfaces[face].rule == Rule::kInlet && Narrowest(layout, face / 2) == 0) {
      return BlockedInlet(surfaces[face]);
    }
  }
  return absl::OkStatus();
}

absl::Status CheckBodies(const Layout& layout, const Scene& scene,
                         const std::vector<Surface>& surfaces) {
  std::vector<uint8_t> wet = FindWet(layout, surfaces.size());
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
    if (surface.body >= 0 && SolidVolume(layout, surface.body) == 0) {
      return LostBody(surface, layout.coarsest(), scene.shapes[surface.body]->bounds());
    }
  }
  return absl::OkStatus();
}

absl::Status CheckFaces(const Layout& layout, const std::vector<Surface>& surfaces) {
  const Lattice& lattice = layout.coarsest();
  std::vector<int> left_out;
  for (int face = 0; face < kFaces; ++face) {
    if (!lattice.periodic[face / 2] && !surfaces[face].is_given()) left_out.push_back(face);
  }
  if (left_out.empty()) return absl::OkStatus();
  const std::vector<uint8_t> wet = FindWet(layout, surfaces.size());
  std::vector<std::string> missing;
  for (const int face : left_out) {
    if (wet[face] != 0) missing.push_back(surfaces[face].name);
  }
  return missing.empty() ? absl::OkStatus() : MissingFaces(missing);
}

GeometryHints Survey(const Layout& layout, const std::vector<Surface>& surfaces) {
  GeometryHints hints;
  hints.is_fluid = [&layout](const Int3& cell) {
    const auto [level, at] = Locate(layout.territories, layout.coarsest().Center(cell));
    return layout.levels[level].grid->IdOf(at) != 0;
  };
  hints.porosity = FluidVolume(layout) / static_cast<double>(layout.coarsest().cells());
  for (int axis = 0; axis < 3; ++axis) hints.narrowest[axis] = Narrowest(layout, axis);
  layout.ForEachCutCell(
      [&](const Lattice& lattice, const CutCell&, std::span<const CutLink> links) {
        for (const CutLink& link : links) {
          if (link.patch >= kFaces && !surfaces[link.patch].is_opening())
            hints.surface_area += AreaOf(lattice, link);
        }
      });
  return hints;
}

}  // namespace cumulo
