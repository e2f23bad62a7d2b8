#include "worker/grid/territory.h"

#include <absl/strings/str_format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "common/case/refinement.h"
#include "common/case/wording.h"

namespace cumulo {
namespace {

// A level reaches at least this many cells of the one before beyond the next. Seams that were
// closer would fill cells from cells that are filled themselves.
constexpr int kLeastBand = 2;
// In fine cells: the two that are filled, and one that keeps them from the filled coarse cells.
constexpr int kOverlap = 3;
// The host's tables of a level cover the box around it.
constexpr double kMostCellsAround = 1e11;
constexpr double kMostRowsAround = 2e7;

CellBox AllOf(const Lattice& lattice) { return {{}, lattice.size}; }

// The cells that a box reaches into by more than rounding.
CellBox CellsUnder(const Bounds& bounds, const Lattice& lattice) {
  constexpr double kSlack = 1e-6;
  CellBox box = AllOf(lattice);
  for (int axis = 0; axis < lattice.dimensions; ++axis) {
    const auto at = [&](const Vec3& point) { return lattice.Coordinates(point)[axis] + 0.5; };
    const double size = lattice.size[axis];
    const double first = std::clamp(std::floor(at(bounds.min) + kSlack), 0., size - 1);
    box.first[axis] = static_cast<int>(first);
    box.size[axis] =
        static_cast<int>(std::clamp(std::ceil(at(bounds.max) - kSlack), first + 1, size) - first);
  }
  return box;
}

const Shape& ShapeOf(const v1::Refinement& region, const v1::Case& spec, const Scene& scene) {
  return *scene.shapes[std::ranges::find(spec.bodies(), region.body(), &v1::Body::name) -
                       spec.bodies().begin()];
}

// The cells with a part of a body's surface within a cell, in any period.
CellSet CellsOnSurface(const Shape& shape, const Lattice& lattice) {
  std::vector<CellSet> copies;
  for (const Vec3& shift : PeriodicShifts(shape.bounds(), lattice)) {
    const Bounds reach = Grown(shape.bounds(), 2 * lattice.cell_size);
    const CellBox box = CellsUnder({reach.min + shift, reach.max + shift}, lattice);
    copies.emplace_back(box, [&](int y, int z) {
      std::vector<uint8_t> near(box.size[0]);
      shape.MarkNearRow(lattice.Center({box.first[0], y, z}) - shift, lattice.cell_size, near);
      return MarkedSpans(near, box.first[0]);
    });
  }
  return Union(copies);
}

class Divider {
 public:
  Divider(const v1::Case& spec, const Lattice& coarsest, const Scene& scene)
      : spec_(spec), scene_(scene) {
    for (int level = 0; level <= FinestLevel(spec); ++level) {
      wholes_.push_back(Refined(spec, coarsest, level));
    }
  }

  absl::StatusOr<Territories> Divide() const {
    const int finest = FinestLevel(spec_);
    CUMULO_RETURN_IF_ERROR(CheckExtents());
    std::vector<CellSet> covered(finest + 1);
    for (int level = finest - 1; level >= 0; --level) {
      const Lattice& whole = wholes_[level];
      std::vector<CellSet> parts = {
          Grown(Coarser(covered[level + 1], whole, wholes_[level + 1]), whole, kLeastBand)};
      for (int i = 0; i < spec_.refinement_size(); ++i) {
        if (spec_.refinement(i).level() != level + 1) continue;
        parts.push_back(CellsOf(spec_.refinement(i)));
        if (!parts.back().empty()) continue;
        return CaseError(ItemPath("refinement", i) + ".body",
                         "its surface lies outside the domain; check its place and units");
      }
      covered[level] = Union(parts);
    }
    Territories levels;
    for (int level = 0; level <= finest; ++level) {
      const CellSet region = level == 0
                                 ? CellSet(AllOf(wholes_[0]))
                                 : Finer(covered[level - 1], wholes_[level - 1], wholes_[level]);
      levels.push_back(Settle(wholes_[level], region, covered[level]));
    }
    return levels;
  }

 private:
  absl::Status CheckExtents() const {
    Bounds around = kNoBounds;
    for (int level = FinestLevel(spec_); level > 0; --level) {
      for (const v1::Refinement& region : spec_.refinement()) {
        if (region.level() != level) continue;
        const Bounds bounds = BoundsOf(region, spec_, scene_);
        Include(around, bounds.min);
        Include(around, bounds.max);
      }
      const CellBox box = SpanningPeriods(CellsUnder(around, wholes_[level]), wholes_[level]);
      const auto rows = static_cast<double>(box.rows());
      if (rows <= kMostRowsAround && rows * box.size[0] <= kMostCellsAround) continue;
      return CaseError("refinement",
                       absl::StrFormat("the box around level %d is %d x %d x %d of its cells, past "
                                       "the limit of %g in all and %g across x; use a lower level, "
                                       "or regions that lie closer together",
                                       level, box.size[0], box.size[1], box.size[2],
                                       kMostCellsAround, kMostRowsAround));
    }
    return absl::OkStatus();
  }

  static CellBox SpanningPeriods(CellBox box, const Lattice& whole) {
    for (int axis = 0; axis < 3; ++axis) {
      if (!whole.periodic[axis]) continue;
      box.first[axis] = 0;
      box.size[axis] = whole.size[axis];
    }
    return box;
  }

  // On the level before the region's own.
  CellSet CellsOf(const v1::Refinement& region) const {
    const int wanted = region.level() - 1;
    if (region.has_box())
      return CellSet(CellsUnder(BoundsOf(region, spec_, scene_), wholes_[wanted]));
    // A long distance is measured in larger cells, since the work grows as its square.
    constexpr double kMostCellsOut = 16;
    int level = wanted;
    while (level > 0 && region.distance() > kMostCellsOut * wholes_[level].cell_size) --level;
    const Lattice& whole = wholes_[level];
    // Those on the surface reach about a cell out already, and may leave out the solid's side.
    const double cells =
        std::max(std::min(region.distance() / whole.cell_size - 0.5, Norm(Vec3::From(whole.size))),
                 1.001 * std::numbers::sqrt3);
    CellSet set = CellsOnSurface(ShapeOf(region, spec_, scene_), whole);
    const double stages = std::max(std::ceil(cells / kMostCellsOut), 1.);
    for (int stage = 0; stage < stages; ++stage) set = Grown(set, whole, cells / stages, true);
    for (; level < wanted; ++level) set = Finer(set, wholes_[level], wholes_[level + 1]);
    return set;
  }

  static std::shared_ptr<Territory> Settle(const Lattice& whole, const CellSet& region,
                                           const CellSet& covered) {
    const CellSet inner = Grown(region, whole, 1);
    const CellSet middle = Grown(inner, whole, kOverlap - 2);
    const CellSet outer = Grown(middle, whole, 1);
    const CellSet edge =
        Within(covered, Grown(Without(Grown(covered, whole, 1), covered), whole, 1));
    // With a margin, only a face of the domain has active cells at the lattice's end.
    const CellBox box = SpanningPeriods(Grown(CellSet(outer.bounds()), whole, 1).bounds(), whole);
    const auto placed = [&](const CellSet& set) { return CountedFrom(set, box.first); };
    return std::make_shared<Territory>(
        Territory{.lattice = PartOf(whole, box),
                  .active = placed(Without(outer, Without(covered, edge))),
                  .owned = placed(Without(region, covered)),
                  .covered = placed(covered),
                  .from_coarser = placed(Without(outer, inner)),
                  .from_finer = placed(edge),
                  .outermost = placed(Without(outer, middle))});
  }

  const v1::Case& spec_;
  const Scene& scene_;
  // By level.
  std::vector<Lattice> wholes_;
};

// By place along an axis, whether a set has cells there.
std::vector<bool> Shadow(const CellSet& set, const Lattice& lattice, int axis) {
  std::vector<bool> marks(lattice.size[axis]);
  set.ForEachSpan([&](int y, int z, Span span) {
    if (axis == 0) return std::fill(marks.begin() + span.begin, marks.begin() + span.end, true);
    marks[axis == 1 ? y : z] = true;
  });
  return marks;
}

struct Shadows {
  std::vector<bool> owned, covered;
};

void AddLayers(const Territories& levels, const std::vector<Shadows>& shadows, int axis,
               std::vector<int> places, std::vector<Layer>& layers) {
  const size_t level = places.size() - 1;
  const Lattice& lattice = levels[level]->lattice;
  const int place = places.back();
  if (!shadows[level].covered[place]) {
    size_t coarsest = 0;
    while (coarsest < level && !shadows[coarsest].owned[places[coarsest]]) ++coarsest;
    layers.push_back({lattice.Center({place, place, place})[axis], std::move(places), coarsest});
    return;
  }
  const Span finer = FinerSpan({place, place + 1}, axis, lattice, levels[level + 1]->lattice);
  for (places.push_back(finer.begin); places.back() < finer.end; ++places.back()) {
    AddLayers(levels, shadows, axis, places, layers);
  }
}

// Halves a box while that may leave out many cells.
void AddBoxes(const CellSet& cells, std::vector<CellBox>& boxes) {
  constexpr int64_t kFewCells = 1 << 20;
  CellBox half = cells.bounds();
  if (half.cells() <= 2 * cells.cells() + kFewCells) {
    if (!cells.empty()) boxes.push_back(half);
    return;
  }
  *std::ranges::max_element(half.size) /= 2;
  const CellSet lower(half);
  AddBoxes(Within(lower, cells), boxes);
  AddBoxes(Without(cells, lower), boxes);
}

}  // namespace

Bounds BoundsOf(const v1::Refinement& region, const v1::Case& spec, const Scene& scene) {
  if (region.has_box()) return {Vec3::From(region.box().min()), Vec3::From(region.box().max())};
  return Grown(ShapeOf(region, spec, scene).bounds(), region.distance());
}

absl::StatusOr<Territories> DivideDomain(const v1::Case& spec, const Lattice& coarsest,
                                         const Scene& scene) {
  if (!spec.refinement().empty()) return Divider(spec, coarsest, scene).Divide();
  const CellSet all(AllOf(coarsest));
  return Territories{
      std::make_shared<Territory>(Territory{.lattice = coarsest, .active = all, .owned = all})};
}

OwnedCell Locate(const Territories& levels, const Vec3& point) {
  for (int level = 0;; ++level) {
    const Lattice& lattice = levels[level]->lattice;
    const Vec3 at = lattice.Coordinates(point);
    Int3 cell = {};
    for (int axis = 0; axis < lattice.dimensions; ++axis) {
      const double size = lattice.size[axis], place = std::floor(at[axis] + 0.5);
      cell[axis] = static_cast<int>(lattice.periodic[axis] ? place - size * std::floor(place / size)
                                                           : std::clamp(place, 0., size - 1));
    }
    if (!levels[level]->covered.Has(cell)) return {level, cell};
  }
}

std::vector<Layer> ListLayers(const Territories& levels, int axis) {
  std::vector<Shadows> shadows;
  for (const auto& level : levels) {
    shadows.push_back(
        {Shadow(level->owned, level->lattice, axis), Shadow(level->covered, level->lattice, axis)});
  }
  std::vector<Layer> layers;
  for (int place = 0; place < levels[0]->lattice.size[axis]; ++place) {
    AddLayers(levels, shadows, axis, {place}, layers);
  }
  return layers;
}

std::vector<CellBox> BoxesAround(const Territory& level) {
  if (level.lattice.level == 0) return {AllOf(level.lattice)};
  std::vector<CellBox> boxes;
  AddBoxes(Union(std::array{level.owned, level.covered}), boxes);
  return boxes;
}

}  // namespace cumulo
