#include "worker/grid/cut_links.h"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>
#include <tbb/parallel_sort.h>

#include <optional>

#include "worker/grid/link_tracer.h"
#include "worker/grid/mend_links.h"

namespace cumulo {
namespace {

// In links: a body this close to a face lies in it.
constexpr double kOnFace = 1e-3;

// At an edge, a link meets two surfaces, and the lower rank takes it. An inlet needs all its links
// for its flow rate. A moving wall gives way at both its ends, so that it pumps no mass. What slip
// would reflect there comes from beyond the other surface. A face that is left out takes only what
// nothing else would.
int Rank(const Surface& surface) {
  if (surface.body < 0 && !surface.is_given()) return 5;
  switch (surface.rule) {
    case Rule::kInlet:
      return 0;
    case Rule::kWall:
      return surface.moving ? 3 : 1;
    case Rule::kOutlet:
      return 2;
    default:
      break;
  }
  return 4;
}

int FaceAhead(const Int3& step, int axis) { return 2 * axis + (step[axis] > 0 ? 1 : 0); }

// Finds the cut links of one row of cells.
class RowCutter {
 public:
  RowCutter(const Grid& grid, const LinkTracer& tracer, const std::vector<Surface>& surfaces,
            CutLinks& found)
      : grid_(grid),
        lattice_(grid.lattice()),
        tracer_(tracer),
        surfaces_(surfaces),
        found_(found) {}

  void Cut(const Solids& solids, int y, int z) {
    const int width = lattice_.size[0];
    const Spans fluid = GapsBetween(solids.Row(y, z), width);
    if (fluid.empty()) return;
    const std::vector<LinkTracer::Near> near = tracer_.FindNear(y, z);
    const bool rim_row = IsRim(1, y) || IsRim(2, z);
    auto next = near.begin();
    for (const Span& span : fluid) {
      for (int x = span.begin; x < span.end;) {
        const auto first = std::ranges::lower_bound(next, near.end(), x, {}, &LinkTracer::Near::x);
        next = std::ranges::upper_bound(first, near.end(), x, {}, &LinkTracer::Near::x);
        const bool rim = rim_row || IsRim(0, x);
        if (rim || first != next) CutCellLinks({x, y, z}, {first, next}, rim);
        x = rim_row ? x + 1 : std::max(x + 1, next == near.end() ? width - 1 : next->x);
      }
    }
  }

 private:
  bool IsRim(int axis, int index) const {
    return axis < lattice_.dimensions && (index == 0 || index == lattice_.size[axis] - 1);
  }

  void CutCellLinks(const Int3& cell, std::span<const LinkTracer::Near> near, bool rim) {
    const LinkTracer::Star star = tracer_.Trace(cell, near);
    const size_t first = found_.links.size();
    for (int direction = 1; direction < kDirections; ++direction) {
      const Int3 step = StepOf(direction);
      const bool leaves = rim && AlongFaces(lattice_, cell, step) != step;
      const std::optional<PatchHit> hit =
          leaves ? FollowOut(cell, step, star) : tracer_.Follow(cell, step, star);
      if (!hit) continue;
      found_.links.push_back({static_cast<float>(std::clamp(hit->fraction, 1e-6, 1.)),
                              static_cast<uint16_t>(hit->patch), static_cast<uint8_t>(direction),
                              leaves && IsPaired(cell, step, hit->patch), !leaves && hit->thin,
                              PackedNormal(hit->normal)});
    }
    const auto count = static_cast<int>(found_.links.size() - first);
    if (count > 0) found_.cells.push_back({grid_.IdOf(cell), cell, first, count});
  }

  // Slip reflects at the edge of the cell.
  double FaceFraction(int face) const {
    return surfaces_[face].rule == Rule::kSlip ? 0.5 : lattice_.face_distance[face];
  }

  // A face that the case gives takes the place of a wall that lies in it.
  std::optional<PatchHit> BeforeFace(const std::optional<PatchHit>& hit, int face) const {
    if (!hit || hit->over_hole) return std::nullopt;
    const bool yields = surfaces_[face].is_given() && !surfaces_[hit->patch].is_opening();
    return hit->fraction < FaceFraction(face) + (yields ? -kOnFace : kOnFace) ? hit : std::nullopt;
  }

  // The step leads out through one face or more.
  PatchHit FollowOut(const Int3& cell, const Int3& step, const LinkTracer::Star& star) const {
    const Int3 inside = AlongFaces(lattice_, cell, step);
    std::optional<PatchHit> body = star[DirectionOf(step)];
    for (int axis = 0; axis < 3; ++axis) {
      if (inside[axis] != step[axis]) body = BeforeFace(body, FaceAhead(step, axis));
    }
    // A body that touches a face goes on behind it.
    std::optional<PatchHit> first = body ? body : tracer_.Follow(cell, inside, star);
    for (int axis = 0; axis < 3; ++axis) {
      if (inside[axis] == step[axis]) continue;
      const int face = FaceAhead(step, axis);
      Int3 straight = {};
      straight[axis] = step[axis];
      if (body && BeforeFace(star[DirectionOf(straight)], face)) continue;  // The face is covered.
      const PatchHit hit = {face, FaceFraction(face), -1 * OutwardNormal(face)};
      if (!first || Order(hit) < Order(*first)) first = hit;
    }
    return *first;
  }

  std::pair<int, double> Order(const PatchHit& hit) const {
    return {Rank(surfaces_[hit.patch]), hit.fraction};
  }

  // Whether it would be, but for bodies that come between the two.
  bool IsPaired(const Int3& cell, const Int3& step, int patch) const {
    if (patch >= kFaces) return false;
    if (surfaces_[patch].rule != Rule::kOutlet) return surfaces_[patch].rule == Rule::kSlip;
    const Int3 inside = AlongFaces(lattice_, cell, step);
    for (int axis = 0; axis < 3; ++axis) {
      const int face = FaceAhead(step, axis);
      if (inside[axis] != step[axis] && face != patch && surfaces_[face].rule != Rule::kSlip)
        return false;
    }
    return grid_.IdOf(Neighbour(lattice_, cell, inside)) != 0;
  }

  const Grid& grid_;
  const Lattice& lattice_;
  const LinkTracer& tracer_;
  const std::vector<Surface>& surfaces_;
  CutLinks& found_;
};

CutLinks Join(std::vector<CutLinks> shares) {
  std::vector<size_t> first_cell = {0}, first_link = {0};
  for (const CutLinks& share : shares) {
    first_cell.push_back(first_cell.back() + share.cells.size());
    first_link.push_back(first_link.back() + share.links.size());
  }
  CutLinks all;
  tbb::parallel_invoke([&] { all.cells.resize(first_cell.back()); },
                       [&] { all.links.resize(first_link.back()); });
  tbb::parallel_for(size_t{0}, shares.size(), [&](size_t i) {
    CutLinks share = std::move(shares[i]);
    for (CutCell& cell : share.cells) cell.first_link += first_link[i];
    std::ranges::copy(share.cells, all.cells.begin() + first_cell[i]);
    std::ranges::copy(share.links, all.links.begin() + first_link[i]);
  });
  tbb::parallel_sort(all.cells, [](const CutCell& a, const CutCell& b) { return a.id < b.id; });
  return all;
}

}  // namespace

std::span<const CutLink> CutLinks::Of(CellId id) const {
  const auto cell = std::ranges::lower_bound(cells, id, {}, &CutCell::id);
  return cell == cells.end() || cell->id != id ? std::span<const CutLink>() : Of(*cell);
}

const CutLink* CutLinks::Find(CellId id, int direction) const {
  const std::span<const CutLink> own = Of(id);
  const auto link = std::ranges::find(own, direction, &CutLink::direction);
  return link == own.end() ? nullptr : &*link;
}

CutLinks FindCutLinks(Grid& grid, const Solids& solids, const std::vector<Surface>& surfaces) {
  const Int3& size = grid.lattice().size;
  const LinkTracer tracer(grid, solids, surfaces);
  tbb::enumerable_thread_specific<CutLinks> shares;
  tbb::parallel_for(int64_t{0}, int64_t{size[1]} * size[2], [&](int64_t row) {
    RowCutter(grid, tracer, surfaces, shares.local())
        .Cut(solids, static_cast<int>(row % size[1]), static_cast<int>(row / size[1]));
  });
  CutLinks cut = Join({std::move_iterator(shares.begin()), std::move_iterator(shares.end())});
  MendLinks(grid, surfaces, cut);
  NoteThinLinks(cut, grid);
  return cut;
}

bool OwnsSurface(const Grid& grid, const CutLinks& cut, const CutCell& cell,
                 const std::vector<Surface>& surfaces, int patch) {
  const Lattice& lattice = grid.lattice();
  const CellSet& owned = grid.territory().owned;
  if (surfaces[patch].plane || owned.cells() == lattice.cells()) return grid.Owns(cell.id);
  Vec3 offset;
  double weights = 0;
  for (const CutLink& link : cut.Of(cell)) {
    if (link.patch != patch) continue;
    offset += Weight(link.direction) * link.fraction * Vec3::From(StepOf(link.direction));
    weights += Weight(link.direction);
  }
  Int3 step = {};
  // A surface that lies on a seam stays with its cell.
  for (int axis = 0; axis < lattice.dimensions; ++axis) {
    step[axis] = static_cast<int>(std::lround(0.999 * offset[axis] / weights));
  }
  return owned.Has(Neighbour(lattice, cell.at, AlongFaces(lattice, cell.at, step)));
}

void NoteThinLinks(const CutLinks& cut, Grid& grid) {
  tbb::enumerable_thread_specific<std::vector<ThinLink>> shares;
  tbb::parallel_for(size_t{0}, cut.cells.size(), [&](size_t i) {
    for (const CutLink& link : cut.Of(cut.cells[i])) {
      if (!link.thin) continue;
      shares.local().push_back({cut.cells[i].id, link.fraction, link.normal, link.direction});
    }
  });
  const auto all = tbb::flatten2d(shares);
  grid.SetThinLinks({all.begin(), all.end()});
}

Vec3 LinkVector(const Lattice& lattice, const Int3& step) {
  Vec3 link;
  for (int axis = 0; axis < lattice.dimensions; ++axis) link[axis] = step[axis] * lattice.cell_size;
  return link;
}

Int3 AlongFaces(const Lattice& lattice, const Int3& cell, Int3 step) {
  for (int axis = 0; axis < 3; ++axis) {
    const int end = cell[axis] + step[axis];
    if (!lattice.periodic[axis] && (end < 0 || end == lattice.size[axis])) step[axis] = 0;
  }
  return step;
}

Vec3 PointOn(const Lattice& lattice, const Int3& cell, const CutLink& link) {
  return Clamped(lattice.Center(cell) + link.fraction * LinkVector(lattice, StepOf(link.direction)),
                 lattice.domain);
}

}  // namespace cumulo
