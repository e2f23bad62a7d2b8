#include "worker/grid/surface_map.h"

#include <tbb/parallel_for.h>
#include <tbb/parallel_sort.h>

#include <span>

#include "worker/geometry/interval.h"
#include "worker/grid/surface_pieces.h"

namespace cumulo {
namespace {

// A surface with fewer cells on it than this has its sites closer together than a cell.
constexpr double kFewestSites = 1e5;
// In cells: clear of a mesh's tolerance, and of little else.
constexpr double kLift = 0.01;

// A piece, and then the sites on its front and its back, or -1 where it is dry.
struct Spot {
  SurfacePiece piece;
  size_t facet;
  int level;
  std::array<int, 2> sites = {-1, -1};
};

struct Facet {
  Polygon corners;
  Vec3 normal;
};

class SurfaceMapper {
 public:
  SurfaceMapper(const v1::SurfaceOutput& output, const Scenery& scenery)
      : scenery_(scenery),
        lattice_(scenery.layout.coarsest()),
        patch_(static_cast<int>(std::ranges::find(scenery.surfaces, output.name(), &Surface::name) -
                                scenery.surfaces.begin())),
        body_(scenery.surfaces[patch_].body),
        is_mesh_(body_ >= 0 && scenery.spec.bodies(body_).has_mesh()),
        split_(output.split() || !is_mesh_) {}

  SurfaceMap Map() {
    map_.patch = patch_;
    ListFacets();
    CutFacets();
    PlaceSites();
    for (size_t first = 0, facet = 0; facet < facets_.size(); ++facet) {
      size_t end = first;
      while (end < spots_.size() && spots_[end].facet == facet) ++end;
      if (split_) {
        for (const Spot& spot : std::span(spots_).subspan(first, end - first)) {
          AddSides(spot.piece.corners, {&spot, 1});
        }
      } else if (!AddSides(facets_[facet].corners, std::span(spots_).subspan(first, end - first))) {
        map_.corners.Add(facets_[facet].corners);
        map_.shares.Add({});
      }
      first = end;
    }
    return std::move(map_);
  }

 private:
  const Shape& shape() const { return *scenery_.scene.shapes[body_]; }

  void ListFacets() {
    const auto add = [&](Triangle triangle, bool inwards) {
      if (inwards) std::swap(triangle[1], triangle[2]);
      Polygon corners = OutlineOf(triangle, lattice_.dimensions);
      if (corners.empty()) return;
      facets_.push_back(
          {std::move(corners), Normalized(ElementOf(triangle, lattice_.dimensions).area)});
    };
    if (body_ < 0) {
      for (const Triangle& side : SideOf(lattice_.domain, patch_ / 2, patch_ % 2 == 1)) {
        add(side, true);
      }
      return;
    }
    shape().VisitTriangles(lattice_.domain, [&](const Triangle& triangle, int part) {
      const bool open = std::ranges::any_of(scenery_.surfaces, [&](const Surface& surface) {
        return surface.is_opening() && surface.body == body_ && surface.part == part;
      });
      if (!open) add(triangle, shape().vessel());
    });
  }

  // A body may reach over a periodic face, unless it spans the whole period.
  Bounds Window() const {
    Bounds window = lattice_.domain;
    for (int axis = 0; body_ >= 0 && axis < lattice_.dimensions; ++axis) {
      const Bounds bounds = shape().bounds();
      if (lattice_.periodic[axis] &&
          (bounds.min[axis] > window.min[axis] || bounds.max[axis] < window.max[axis])) {
        window.min[axis] = bounds.min[axis];
        window.max[axis] = bounds.max[axis];
      }
    }
    return window;
  }

  void CutFacets() {
    const Bounds window = Window();
    double area = 0;
    for (const Facet& facet : facets_) {
      for (const SurfacePiece& whole : CutUp(facet.corners, window, {}, kEndless))
        area += whole.area;
    }
    const double finest = scenery_.layout.territories.back()->lattice.cell_size;
    const bool small = area < kFewestSites / 4 * finest * finest;
    size_ = lattice_.cell_size / (lattice_.dimensions == 2 ? 8 : small ? 2 : 1);
    std::vector<std::vector<Spot>> spots(facets_.size());
    tbb::parallel_for(size_t{0}, facets_.size(),
                      [&](size_t i) { AddSpots(window, i, 0, spots[i]); });
    for (std::vector<Spot>& of_facet : spots) {
      std::ranges::move(std::exchange(of_facet, {}), std::back_inserter(spots_));
    }
  }

  // A piece that a finer level owns is cut again.
  void AddSpots(const Bounds& window, size_t facet, int level, std::vector<Spot>& spots) const {
    for (SurfacePiece& piece :
         CutUp(facets_[facet].corners, window, lattice_.origin, std::ldexp(size_, -level))) {
      const int owner = Locate(scenery_.layout.territories, piece.center).level;
      if (owner > level) {
        AddSpots(piece.box, facet, level + 1, spots);
        continue;
      }
      if (!split_) piece.corners = Polygon();
      spots.push_back({std::move(piece), facet, owner});
    }
  }

  // Spots that lie in one box and face much the same way share their sites.
  std::vector<std::vector<Spot*>> GroupSpots() {
    using Key = std::array<int, 7>;
    std::vector<std::pair<Key, Spot*>> keyed(spots_.size());
    tbb::parallel_for(size_t{0}, spots_.size(), [&](size_t i) {
      keyed[i].second = &spots_[i];
      // The nudge keeps together a surface that lies between two boxes.
      const Vec3 at =
          (spots_[i].piece.center - lattice_.origin) / std::ldexp(size_, -spots_[i].level) +
          Vec3{1e-6, 1e-6, 1e-6};
      keyed[i].first.back() = spots_[i].level;
      for (int axis = 0; axis < 3; ++axis) {
        keyed[i].first[2 - axis] = static_cast<int>(std::floor(at[axis]));
        keyed[i].first[3 + axis] = std::lround(2 * facets_[spots_[i].facet].normal[axis]);
      }
    });
    tbb::parallel_sort(keyed);
    std::vector<std::vector<Spot*>> groups;
    for (size_t i = 0; i < keyed.size(); ++i) {
      if (i == 0 || keyed[i].first != keyed[i - 1].first) groups.emplace_back();
      groups.back().push_back(keyed[i].second);
    }
    return groups;
  }

  static const Spot& Middle(const std::vector<Spot*>& group) {
    Vec3 center;
    double area = 0;
    for (const Spot* spot : group) {
      area += spot->piece.area;
      center += spot->piece.area / area * (spot->piece.center - center);
    }
    return **std::ranges::min_element(
        group, {}, [&](const Spot* spot) { return Norm(spot->piece.center - center); });
  }

  struct Site {
    WallSite site;
    Vec3 place;
    std::vector<WeightedCell> stencil;
  };

  Site MakeSite(const Spot& spot, int side) const {
    const Vec3 normal = (side == 0 ? 1 : -1) * facets_[spot.facet].normal;
    // A sphere's facets lie up to a thousandth of its radius inside it.
    const double sag = body_ < 0 ? 0 : 2e-3 * scenery_.spec.bodies(body_).sphere().radius();
    const LevelLayout& level = scenery_.layout.levels[spot.level];
    const std::vector<Nearby> cells = level.sight().CellsAbove(
        spot.piece.center, normal, kLift + sag / level.grid->lattice().cell_size);
    if (cells.empty()) return {};
    Site made = {};
    made.place = spot.piece.center;
    const Nearby& first = *std::ranges::min_element(
        cells, {}, [&](const Nearby& cell) { return Norm(cell.offset - 0.5 * normal); });
    made.site.level = spot.level;
    made.site.first_cell = first.id;
    made.site.distance = static_cast<float>(Dot(first.offset, normal));
    for (int axis = 0; axis < 3; ++axis) made.site.normal[axis] = static_cast<float>(normal[axis]);
    made.stencil = Fit(cells, normal);
    return made;
  }

  void PlaceSites() {
    const std::vector<std::vector<Spot*>> groups = GroupSpots();
    // Only a mesh can be a sheet.
    for (int side = 0; side < (is_mesh_ ? 2 : 1); ++side) {
      std::vector<Site> sites(groups.size());
      tbb::parallel_for(size_t{0}, groups.size(),
                        [&](size_t i) { sites[i] = MakeSite(Middle(groups[i]), side); });
      for (size_t i = 0; i < groups.size(); ++i) {
        if (sites[i].stencil.empty()) continue;
        for (Spot* spot : groups[i]) spot->sites[side] = static_cast<int>(map_.sites.size());
        map_.sites.push_back(sites[i].site);
        map_.places.push_back(sites[i].place);
        map_.stencils.Add(std::exchange(sites[i].stencil, {}));
      }
    }
  }

  // Adds a facet for each wet side, and tells whether there is any.
  bool AddSides(Polygon corners, std::span<const Spot> spots) {
    const size_t before = map_.shares.size();
    for (int side = 0; side < 2; ++side, std::ranges::reverse(corners)) {
      double area = 0;
      for (const Spot& spot : spots) area += spot.sites[side] < 0 ? 0 : spot.piece.area;
      if (area == 0) continue;
      std::vector<SiteShare> shares;
      for (const Spot& spot : spots) {
        if (spot.sites[side] < 0) continue;
        shares.push_back({spot.sites[side], static_cast<float>(spot.piece.area / area)});
      }
      map_.corners.Add(corners);
      map_.shares.Add(shares);
    }
    return map_.shares.size() > before;
  }

  const Scenery& scenery_;
  const Lattice& lattice_;
  int patch_;
  int body_;
  bool is_mesh_;
  bool split_;
  // Of the pieces, in m.
  double size_ = 0;
  std::vector<Facet> facets_;
  // In order of facet.
  std::vector<Spot> spots_;
  SurfaceMap map_;
};

}  // namespace

SurfaceMap MapSurface(const v1::SurfaceOutput& output, const Scenery& scenery) {
  return SurfaceMapper(output, scenery).Map();
}

}  // namespace cumulo
