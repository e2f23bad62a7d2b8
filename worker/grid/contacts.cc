#include "worker/grid/contacts.h"

#include <absl/container/inlined_vector.h>
#include <tbb/parallel_sort.h>

#include "worker/grid/law_cells.h"

namespace cumulo {
namespace {

// Links of one cell that meet a patch where it faces about the same way.
struct Bundle {
  int patch = 0;
  Vec3 normal;
  absl::InlinedVector<const CutLink*, 9> links;
};
using Bundles = absl::InlinedVector<Bundle, 4>;

// What a link stands for of the area across it.
double AreaWeight(const CutLink& link) { return 6 * Weight(link.direction); }

Bundles BundleLinks(std::span<const CutLink> links, const std::vector<Surface>& surfaces) {
  constexpr double kSameWay = 0.75;
  Bundles bundles;
  for (const CutLink& link : links) {
    // Nothing diffuses through an outlet.
    if (surfaces[link.patch].rule == Rule::kOutlet) continue;
    auto* bundle = std::ranges::find_if(bundles, [&](const Bundle& other) {
      return other.patch == link.patch && Dot(Normalized(other.normal), *link.normal) > kSameWay;
    });
    if (bundle == bundles.end()) bundle = &bundles.emplace_back();
    bundle->patch = link.patch;
    bundle->normal += AreaWeight(link) * *link.normal;
    bundle->links.push_back(&link);
  }
  for (Bundle& bundle : bundles) bundle.normal = Normalized(bundle.normal);
  return bundles;
}

// The sum of 6 w c over a bundle's links. A link into a corner meets both its sides.
Vec3 LeanOf(const Bundle& own, const Bundles& bundles) {
  constexpr double kAcross = 0.3;
  Vec3 lean;
  for (const Bundle& other : bundles) {
    const bool corner = std::abs(Dot(other.normal, own.normal)) < kAcross;
    for (const CutLink* link : other.links) {
      const Vec3 way = AreaWeight(*link) * Vec3::From(StepOf(link->direction));
      // A mirror keeps what moves along it.
      if (&other == &own) lean += link->paired ? Dot(way, own.normal) * own.normal : way;
      if (corner) lean += std::min(Dot(way, own.normal), 0.) * own.normal;
    }
    for (const CutLink* link : own.links) {
      if (!corner || link->paired) continue;
      const Vec3 way = AreaWeight(*link) * Vec3::From(StepOf(link->direction));
      lean += -std::min(Dot(way, other.normal), 0.) * other.normal;
    }
  }
  return lean;
}

Contact ContactOf(const Bundle& bundle, const Bundles& bundles) {
  const Vec3 lean = LeanOf(bundle, bundles);
  // Links that graze a rough surface may all lead away from its mean.
  const Vec3 normal =
      Dot(lean, bundle.normal) < 0 || lean == Vec3{} ? bundle.normal : -1 * Normalized(lean);
  Contact contact = {ToVector<float>(normal),
                     0,
                     1,
                     ToVector<float>(lean),
                     {},
                     static_cast<uint16_t>(bundle.patch),
                     true,
                     false};
  double moment = 0, weights = 1e-12, true_weights = 1e-12;
  for (const CutLink* link : bundle.links) {
    Vec3 way = Vec3::From(StepOf(link->direction));
    const double depth = std::max(-Dot(way, normal), 0.);
    moment += AreaWeight(*link) * depth * depth * link->fraction;
    weights += AreaWeight(*link) * depth;
    true_weights += AreaWeight(*link) * std::abs(Dot(way, *link->normal));
    if (link->paired) way = -depth * normal;
    for (int i = 0; i < 6; ++i) {
      contact.spread[i] +=
          static_cast<float>(AreaWeight(*link) * way[RowOfEntry(i)] * way[ColumnOfEntry(i)]);
    }
  }
  contact.distance = static_cast<float>(moment / weights);
  contact.stretch = static_cast<float>(std::clamp(true_weights / weights, 0.25, 4.));
  return contact;
}

TouchingCell TouchingCellOf(const Grid& grid, const CutLinks& cut, const CutCell& cell) {
  TouchingCell touching = {cell.id, 0, grid.Owns(cell.id), 0, {}, 0};
  uint32_t all = 0;
  for (const CutLink& link : cut.Of(cell)) {
    all |= 1U << link.direction;
    if (!link.paired) touching.links |= 1U << link.direction;
  }
  for (int face = 0; face < 2 * grid.lattice().dimensions; ++face) {
    if ((all >> DirectionThrough(face) & 1) != 0) continue;
    touching.beside[face] =
        grid.IdOf(Neighbour(grid.lattice(), cell.at, StepOf(DirectionThrough(face))));
  }
  return touching;
}

}  // namespace

ContactTables FindContacts(const Grid& grid, const CutLinks& cut,
                           const std::vector<Surface>& surfaces, std::vector<Condition> conditions,
                           const Units& units) {
  const Lattice& lattice = grid.lattice();
  const bool has_laws = std::ranges::any_of(
      conditions, [](const Condition& condition) { return condition.law.kind >= WallLaw::kAuto; });
  std::vector<CutCell> cells = cut.cells;
  tbb::parallel_sort(cells, [](const CutCell& a, const CutCell& b) {
    return std::tie(a.at[2], a.at[1], a.at[0]) < std::tie(b.at[2], b.at[1], b.at[0]);
  });
  ContactTables tables;
  for (const CutCell& cell : cells) {
    tables.cells.push_back(TouchingCellOf(grid, cut, cell));
    tables.cells.back().first_contact = tables.contacts.size();
    if (grid.territory().IsFilled(cell.at)) tables.filled.push_back(tables.cells.back());
    const Bundles bundles = BundleLinks(cut.Of(cell), surfaces);
    for (const Bundle& bundle : bundles) {
      Contact& contact = tables.contacts.emplace_back(ContactOf(bundle, bundles));
      contact.counts = OwnsSurface(grid, cut, cell, surfaces, bundle.patch);
      const Surface& surface = surfaces[bundle.patch];
      contact.modelled = surface.rule == Rule::kWall && !surface.boundary.has_slip() &&
                         surface.boundary.wall().model() != v1::Wall::MODEL_RESOLVED;
      const Vec3 normal = ToVec3(contact.normal);
      const Vec3 foot = tables.feet.emplace_back(Clamped(
          lattice.Center(cell.at) - contact.distance * lattice.cell_size * normal, lattice.domain));
      Condition& condition = conditions[bundle.patch];
      const Vec3 velocity =
          condition.moving ? condition.VelocityAt(0, foot) / units.velocity() : Vec3();
      float& fastest = tables.cells.back().wall_speed;
      if (!surface.plane) fastest = std::max(fastest, static_cast<float>(Norm(velocity)));
      if (!has_laws) continue;
      const LawCells site =
          FindLawCells(grid, cell.id, normal, contact.distance, surface, condition.law);
      tables.laws.push_back(
          {ToVector<float>(velocity), site.distance, site.outer_distance, site.outer});
    }
  }
  tables.cells.push_back({.id = 0,
                          .links = 0,
                          .owned = 0,
                          .wall_speed = 0,
                          .beside = {},
                          .first_contact = static_cast<uint32_t>(tables.contacts.size())});
  return tables;
}

}  // namespace cumulo
