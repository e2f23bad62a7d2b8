#include "worker/grid/mend_links.h"

#include <tbb/concurrent_vector.h>
#include <tbb/parallel_for_each.h>

#include <map>

namespace cumulo {
namespace {

// The same wall, from the other end of the link.
CutLink FromBehind(const CutLink& link, int direction) {
  return {std::max(1 - link.fraction, 1e-6F),
          link.patch,
          static_cast<uint8_t>(direction),
          false,
          link.thin,
          PackedNormal(-1 * *link.normal)};
}

void AddLinks(const Grid& grid, const std::map<CellId, std::vector<CutLink>>& added,
              CutLinks& cut) {
  const auto old_cells = std::ssize(cut.cells);
  for (auto [id, links] : added) {
    auto cell = std::ranges::lower_bound(cut.cells.begin(), cut.cells.begin() + old_cells, id, {},
                                         &CutCell::id);
    if (cell == cut.cells.begin() + old_cells || cell->id != id) {
      cell = cut.cells.insert(cut.cells.end(), {id, grid.CellOf(id), 0, 0});
    }
    links.append_range(cut.Of(*cell));
    std::ranges::sort(links, {}, &CutLink::direction);
    cell->first_link = cut.links.size();
    cell->link_count = static_cast<int>(links.size());
    cut.links.insert(cut.links.end(), links.begin(), links.end());
  }
  std::ranges::inplace_merge(cut.cells, cut.cells.begin() + old_cells, {}, &CutCell::id);
}

void MendThinLinks(const Grid& grid, CutLinks& cut) {
  tbb::concurrent_vector<std::pair<CellId, CutLink>> missing;
  tbb::parallel_for_each(cut.cells, [&](const CutCell& cell) {
    for (const CutLink& link : cut.Of(cell)) {
      if (!link.thin) continue;
      const CellId end = grid.IdOf(Neighbour(grid.lattice(), cell.at, StepOf(link.direction)));
      const int back = Opposite(link.direction);
      if (cut.Find(end, back) == nullptr) missing.emplace_back(end, FromBehind(link, back));
    }
  });
  std::map<CellId, std::vector<CutLink>> added;
  for (const auto& [id, link] : missing) added[id].push_back(link);
  AddLinks(grid, added, cut);
}

// What a paired link becomes if a body lies between it and its partner. An outlet keeps the
// population. One that slip reflects would meet the body on its way.
std::optional<CutLink> Unpair(const Grid& grid, const CutLinks& cut, Rule rule, const CutCell& cell,
                              const CutLink& link) {
  const Int3 step = StepOf(link.direction);
  const Int3 along = AlongFaces(grid.lattice(), cell.at, step);
  const CutLink* between = cut.Find(cell.id, DirectionOf(along));
  const CutLink* partner =
      cut.Find(grid.IdOf(Neighbour(grid.lattice(), cell.at, along)),
               DirectionOf(step[0] - 2 * along[0], step[1] - 2 * along[1], step[2] - 2 * along[2]));
  if (between == nullptr && partner != nullptr && partner->paired) return std::nullopt;
  CutLink changed = link;
  // At a level's edge there is no partner, and what comes back does not matter.
  if (rule == Rule::kSlip && (between != nullptr || partner != nullptr))
    changed = between == nullptr ? FromBehind(*partner, 0) : *between;
  changed.direction = link.direction;
  changed.paired = changed.thin = false;
  return changed;
}

void MendPairs(const Grid& grid, const std::vector<Surface>& surfaces, CutLinks& cut) {
  tbb::concurrent_vector<std::pair<size_t, CutLink>> changes;
  tbb::parallel_for_each(cut.cells, [&](const CutCell& cell) {
    for (const CutLink& link : cut.Of(cell)) {
      if (!link.paired) continue;
      if (const auto changed = Unpair(grid, cut, surfaces[link.patch].rule, cell, link)) {
        changes.emplace_back(&link - cut.links.data(), *changed);
      }
    }
  });
  for (const auto& [index, link] : changes) cut.links[index] = link;
}

}  // namespace

void MendLinks(const Grid& grid, const std::vector<Surface>& surfaces, CutLinks& cut) {
  MendThinLinks(grid, cut);
  MendPairs(grid, surfaces, cut);
}

}  // namespace cumulo
