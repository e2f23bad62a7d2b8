#include "worker/grid/pockets.h"

#include <absl/strings/str_format.h>
#include <tbb/parallel_for_each.h>
#include <tbb/parallel_sort.h>

#include <atomic>

#include "common/plan/plan.h"
#include "worker/grid/regions.h"

namespace cumulo {
namespace {

constexpr int kNone = std::numeric_limits<int>::max();

// The first patch of each kind that a region touches.
struct Contacts {
  int inlet = kNone, outlet = kNone, moving_wall = kNone, body = kNone;
};

void Note(int& first, int patch) {
  const std::atomic_ref shared(first);
  for (int seen = shared; patch < seen && !shared.compare_exchange_weak(seen, patch);) {
  }
}

std::vector<Contacts> FindContacts(const Regions& regions, const CutLinks& cut,
                                   const std::vector<Surface>& surfaces) {
  std::vector<Contacts> all(regions.all().size());
  tbb::parallel_for_each(cut.cells, [&](const CutCell& cell) {
    Contacts& contacts = all[regions.Of(cell.at)];
    for (const CutLink& link : cut.Of(cell)) {
      const Surface& surface = surfaces[link.patch];
      if (surface.rule == Rule::kInlet) {
        Note(contacts.inlet, link.patch);
      } else if (surface.rule == Rule::kOutlet) {
        Note(contacts.outlet, link.patch);
      } else if (surface.moving) {
        Note(contacts.moving_wall, link.patch);
      }
      if (surface.body >= 0) Note(contacts.body, link.patch);
    }
  });
  return all;
}

// By region, whether it stays fluid.
absl::StatusOr<std::vector<bool>> ChooseRegions(const std::vector<Regions::Region>& regions,
                                                const std::vector<Contacts>& contacts,
                                                const std::vector<Surface>& surfaces,
                                                std::vector<v1::Warning>& warnings) {
  const bool has_outlets = std::ranges::count(surfaces, Rule::kOutlet, &Surface::rule) > 0;
  const int64_t largest = std::ranges::max(regions, {}, &Regions::Region::cells).cells;
  std::vector<bool> kept(regions.size());
  bool any_fed = false;
  int blocked_inlet = kNone;
  int64_t blocked_cells = 0;
  for (size_t i = 0; i < regions.size(); ++i) {
    const bool fed = contacts[i].inlet != kNone, drained = contacts[i].outlet != kNone;
    if (fed && has_outlets && !drained) {
      blocked_inlet = std::min(blocked_inlet, contacts[i].inlet);
      blocked_cells += regions[i].cells;
      continue;
    }
    any_fed |= fed;
    kept[i] = fed || drained || regions[i].endless || contacts[i].moving_wall != kNone ||
              regions[i].cells == largest;
  }
  if (blocked_cells == 0) return kept;
  if (!any_fed) return BlockedInlet(surfaces[blocked_inlet]);
  warnings.push_back(MakeWarning(
      "dead_end", absl::StrFormat("%d cells at the inlet %s have no way to an outlet, and were "
                                  "made solid; if they should have one, use cells smaller than "
                                  "the gaps",
                                  blocked_cells, surfaces[blocked_inlet].name)));
  return kept;
}

// Brings the links up to date with a grid that has lost whole regions.
void Renumber(Grid& grid, CutLinks& cut) {
  tbb::parallel_for_each(cut.cells, [&](CutCell& cell) {
    cell.id = grid.IdOf(cell.at);
    for (CutLink& link : std::span(cut.links).subspan(cell.first_link, cell.link_count)) {
      link.thin =
          link.thin && grid.IdOf(Neighbour(grid.lattice(), cell.at, StepOf(link.direction))) != 0;
    }
  });
  std::erase_if(cut.cells, [](const CutCell& cell) { return cell.id == 0; });
  tbb::parallel_sort(cut.cells, [](const CutCell& a, const CutCell& b) { return a.id < b.id; });
  NoteThinLinks(cut, grid);
}

}  // namespace

absl::Status DropPockets(const std::vector<Surface>& surfaces, Solids& solids, Grid& grid,
                         CutLinks& cut, std::vector<v1::Warning>& warnings) {
  if (surfaces.size() == kFaces) return absl::OkStatus();
  const Regions regions(grid, solids);
  const std::vector<Contacts> contacts = FindContacts(regions, cut, surfaces);
  CUMULO_ASSIGN_OR_RETURN(const std::vector<bool> kept,
                          ChooseRegions(regions.all(), contacts, surfaces, warnings));
  if (std::count(kept.begin(), kept.end(), false) == 0) return absl::OkStatus();

  const Lattice lattice = grid.lattice();
  for (int z = 0; z < lattice.size[2]; ++z) {
    for (int y = 0; y < lattice.size[1]; ++y) {
      for (const Regions::Stretch& stretch : regions.Row(y, z)) {
        if (kept[stretch.region]) continue;
        const int patch = contacts[stretch.region].body;
        solids.Fill(y, z, stretch, patch == kNone ? 0 : surfaces[patch].body);
      }
    }
  }
  grid = Grid(lattice, solids, grid.shape(), grid.concurrent_runs());
  Renumber(grid, cut);
  return absl::OkStatus();
}

absl::Status BlockedInlet(const Surface& inlet) {
  return CaseError("bodies", absl::StrFormat("they block the whole section that the inlet %s "
                                             "feeds; check their sizes, or use cells smaller "
                                             "than the gaps",
                                             inlet.name));
}

}  // namespace cumulo
