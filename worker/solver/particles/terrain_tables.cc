#include "worker/solver/particles/terrain_tables.h"

#include <tbb/parallel_for.h>

#include <bit>

namespace cumulo {
namespace {

// A plane, and the link that shows it.
struct LinkPlane {
  const CutLink* link;
  Vec3 point, normal;

  double HeightOf(const Vec3& other) const { return Dot(normal, other - point); }
};
using LinkPlanes = absl::InlinedVector<LinkPlane, 1>;

// The cosine between the normals of surfaces that face the same way.
constexpr double kSameFacing = 0.8;

LinkPlane PlaneOf(const CutLink& link, int dimensions) {
  const Vec3 step = Vec3::From(StepOf(link.direction));
  Vec3 normal = *link.normal;
  if (dimensions == 2) normal.z = 0;
  if (Norm(normal) < 1e-3) normal = -1 * step;
  return {&link, link.fraction * step, (Dot(normal, step) > 0 ? -1 : 1) * Normalized(normal)};
}

// The nearest plane of each surface, and those that cut off more than it does.
LinkPlanes ChoosePlanes(const Lattice& lattice, const CutLinks& cut, const CutCell& cell) {
  // In cells.
  constexpr double kTolerance = 0.05;
  absl::InlinedVector<LinkPlane, kDirections> all;
  for (const CutLink& link : cut.Of(cell)) {
    const Int3 step = StepOf(link.direction);
    if (lattice.dimensions == 2 && step[2] != 0) continue;
    // Such a link may have taken over what the one along the face meets.
    const Int3 along = AlongFaces(lattice, cell.at, step);
    if (link.patch >= kFaces && along != step && cut.Find(cell.id, DirectionOf(along))) continue;
    all.push_back(PlaneOf(link, lattice.dimensions));
  }
  std::ranges::sort(all, {}, [](const LinkPlane& plane) {
    return std::pair(Dot(plane.point, plane.point), plane.link->direction);
  });
  LinkPlanes chosen;
  for (const LinkPlane& plane : all) {
    const auto covers = [&](const LinkPlane& nearer) {
      return nearer.link->patch == plane.link->patch &&
             Dot(nearer.normal, plane.normal) > kSameFacing &&
             nearer.HeightOf(plane.point) < kTolerance;
    };
    if (std::ranges::none_of(chosen, covers)) chosen.push_back(plane);
  }
  return chosen;
}

// The surface has ended where a link passes the plane uncut, or meets another that carries it on.
uint32_t GapsIn(const LinkPlane& plane, std::span<const CutLink> links) {
  // In cells. A curved surface falls away from its plane. One across an axis is taken to be flat.
  const double sag = Longest(ToVector<float>(plane.normal)) > 0.9999 ? 0 : 0.2;
  uint32_t gaps = 0;
  for (int direction = 1; direction < kDirections; ++direction) {
    const auto link = std::ranges::find(links, direction, &CutLink::direction);
    const bool ended = link == links.end() ? plane.HeightOf(Vec3::From(StepOf(direction))) < -sag
                                           : link->patch != plane.link->patch &&
                                                 Dot(*link->normal, plane.normal) > kSameFacing;
    if (ended) gaps |= 1U << direction;
  }
  return gaps;
}

BoundingPlane::Kind KindOf(const Surface& surface, const Condition& condition) {
  if (surface.rule == Rule::kSlip) return BoundingPlane::kMirror;
  if (surface.rule != Rule::kWall) return BoundingPlane::kOpen;
  const WallLaw& law = condition.law;
  const bool grips =
      law.kind == WallLaw::kResolved || (law.kind == WallLaw::kAuto && !law.turbulent);
  // A plane has one velocity for the whole run.
  return grips && !surface.boundary.wall().has_modulation() ? BoundingPlane::kNoSlip
                                                            : BoundingPlane::kSlippery;
}

BoundingPlane PackPlane(const LinkPlane& plane, const LevelLayout& level, const CutCell& cell,
                        const Surface& surface, Condition& condition, const Units& units) {
  const BoundingPlane::Kind kind = KindOf(surface, condition);
  Vec3 velocity;
  if (kind == BoundingPlane::kNoSlip && condition.moving) {
    velocity = condition.VelocityAt(0, PointOn(level.grid->lattice(), cell.at, *plane.link)) /
               units.velocity();
  }
  return {.normal = ToVector<float>(plane.normal),
          .distance = static_cast<float>(plane.HeightOf({})),
          .velocity = ToVector<float>(velocity - Dot(velocity, plane.normal) * plane.normal),
          .gaps = GapsIn(plane, level.cut.Of(cell)),
          .patch = plane.link->patch,
          .kind = kind};
}

void NoteLinks(std::span<const CutLink> links, int dimensions, BorderCell& border) {
  for (const CutLink& link : links) {
    border.cut |= 1U << link.direction;
    const Int3 step = StepOf(link.direction);
    if (step[0] == 0 || step[1] == 0 || (step[2] == 0) != (dimensions == 2)) continue;
    const int corner = (step[0] > 0 ? 1 : 0) + (step[1] > 0 ? 2 : 0) + (step[2] > 0 ? 4 : 0);
    // A centre that lies on a wall is on no known side of it.
    constexpr float kSlack = 1e-3F;
    if (link.fraction < 0.25F + kSlack) border.hidden_finer |= 1 << corner;
    if (link.fraction < 0.5F + kSlack) border.hidden_coarser |= 1 << corner;
  }
}

// It leaves the borders all zeros.
TerrainTables NumberBorders(const Grid& grid, const CutLinks& cut) {
  TerrainTables tables;
  tables.words.resize(grid.fluid().size());
  for (const CutCell& cell : cut.cells) {
    const MaskBit bit = BitOf(grid.shape(), cell.id);
    tables.words[bit.word].bits |= 1U << bit.place;
  }
  uint32_t count = 0;
  for (size_t i = 0; i < tables.words.size(); ++i) {
    BorderWord& word = tables.words[i];
    word = {word.bits | (grid.fluid()[i] & ~grid.owned()[i]), count};
    count += std::popcount(word.bits);
  }
  tables.borders.resize(count);
  return tables;
}

}  // namespace

TerrainLevel TerrainTables::View(const Grid& grid) const {
  return {.finder = grid.Finder(grid.brick_slots().data(), grid.fluid().data()),
          .periodic = grid.lattice().periodic,
          .first_cell = grid.lattice().offset,
          .force = {},
          .words = words.data(),
          .borders = borders.data(),
          .planes = planes.data()};
}

TerrainTables MapTerrain(const LevelLayout& level, const std::vector<Surface>& surfaces,
                         std::vector<Condition> conditions, const Units& units) {
  const Grid& grid = *level.grid;
  TerrainTables tables = NumberBorders(grid, level.cut);
  const TerrainLevel view = tables.View(grid);
  const auto border_of = [&](CellId id) -> BorderCell& {
    return tables.borders[view.BorderIndex<HostLanes>(id)];
  };
  const Territory& territory = grid.territory();
  Without(territory.active, territory.owned).ForEachSpan([&](int y, int z, Span span) {
    for (Int3 cell = {span.begin, y, z}; cell[0] < span.end; ++cell[0]) {
      const CellId id = grid.IdOf(cell);
      if (id != 0) border_of(id).to_owner = territory.covered.Has(cell) ? 1 : -1;
    }
  });

  const std::vector<CutCell>& cells = level.cut.cells;
  std::vector<LinkPlanes> planes(cells.size());
  tbb::parallel_for(size_t{0}, cells.size(), [&](size_t i) {
    planes[i] = ChoosePlanes(grid.lattice(), level.cut, cells[i]);
    NoteLinks(level.cut.Of(cells[i]), grid.lattice().dimensions, border_of(cells[i].id));
  });
  for (size_t i = 0; i < cells.size(); ++i) {
    BorderCell& border = border_of(cells[i].id);
    border.first_plane = tables.planes.size();
    border.planes = planes[i].size();
    for (const LinkPlane& plane : planes[i]) {
      const int patch = plane.link->patch;
      tables.planes.push_back(
          PackPlane(plane, level, cells[i], surfaces[patch], conditions[patch], units));
    }
  }
  return tables;
}

Vector<double> PositionIn(const Lattice& lattice, const Vec3& point) {
  Vector<double> position = ToVector<double>((point - lattice.origin) / lattice.cell_size);
  if (lattice.dimensions == 2) position[2] = 0;
  return position;
}

Vec3 PointAt(const Lattice& lattice, const Vector<double>& position) {
  Vec3 point = lattice.origin + lattice.cell_size * ToVec3(position);
  if (lattice.dimensions == 2) point.z = 0;
  return point;
}

}  // namespace cumulo
