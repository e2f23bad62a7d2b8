#include "worker/grid/pockets.h"

#include <absl/strings/str_format.h>
#include <tbb/parallel_for_each.h>
#include <tbb/parallel_sort.h>
#include <boost/pending/disjoint_sets.hpp>

#include <atomic>

#include "common/plan/plan.h"
#include "worker/grid/regions.h"

namespace cumulo {
namespace {

constexpr int kNone = std::numeric_limits<int>::max();

// Fluid that is joined by links and seams.
struct Pool {
  // In the coarsest cells.
  double cells = 0;
  bool endless = false;
  // The first patch of each kind that it touches.
  int inlet = kNone, outlet = kNone, driving_wall = kNone, body = kNone;
};

class Pools {
 public:
  explicit Pools(const Layout& layout) {
    for (const LevelLayout& level : layout.levels) {
      regions_.emplace_back(*level.grid, *level.solids);
      first_.push_back(first_.back() + regions_.back().all().size());
    }
    boost::disjoint_sets_with_storage<> sets(first_.back());
    const auto join = [&](const Seam& seam, size_t from, size_t to) {
      const auto number = [&](size_t level, CellId id) {
        return first_[level] + regions_[level].Of(layout.levels[level].grid->CellOf(id));
      };
      seam.ForEachTarget(
          [&](CellId a, CellId b) { sets.union_set(number(from, a), number(to, b)); });
    };
    for (size_t fine = 1; fine < regions_.size(); ++fine) {
      join(layout.levels[fine].from_coarser, fine - 1, fine);
      join(layout.levels[fine - 1].from_finer, fine, fine - 1);
    }
    all.resize(first_.back());
    const Lattice& coarsest = layout.coarsest();
    const bool periodic = std::ranges::count(coarsest.periodic, true) > 3 - coarsest.dimensions;
    for (size_t level = 0; level < regions_.size(); ++level) {
      for (const Regions::Region& region : regions_[level].all()) {
        Pool& pool = all[pool_of_.emplace_back(sets.find_set(pool_of_.size()))];
        // One that crosses a seam may go round the period on several levels.
        pool.endless |= region.endless || (periodic && pool.cells > 0);
        pool.cells +=
            static_cast<double>(region.cells) * layout.territories[level]->lattice.volume_share();
      }
    }
  }

  const Regions& regions(size_t level) const { return regions_[level]; }
  size_t Of(size_t level, uint32_t region) const { return pool_of_[first_[level] + region]; }

  // Some have no cells.
  std::vector<Pool> all;

 private:
  // Both by level. The regions of all levels are numbered through.
  std::vector<Regions> regions_;
  std::vector<size_t> first_ = {0};
  std::vector<size_t> pool_of_;
};

void Note(int& first, int patch) {
  const std::atomic_ref shared(first);
  for (int seen = shared; patch < seen && !shared.compare_exchange_weak(seen, patch);) {
  }
}

void NoteContacts(size_t level, const CutLinks& cut, const std::vector<Surface>& surfaces,
                  Pools& pools) {
  tbb::parallel_for_each(cut.cells, [&](const CutCell& cell) {
    Pool& contacts = pools.all[pools.Of(level, pools.regions(level).Of(cell.at))];
    for (const CutLink& link : cut.Of(cell)) {
      const Surface& surface = surfaces[link.patch];
      if (surface.rule == Rule::kInlet) {
        Note(contacts.inlet, link.patch);
      } else if (surface.rule == Rule::kOutlet) {
        Note(contacts.outlet, link.patch);
      } else if (surface.moving || surface.conducts) {
        Note(contacts.driving_wall, link.patch);
      }
      if (surface.body >= 0) Note(contacts.body, link.patch);
    }
  });
}

// By pool, whether it stays fluid.
absl::StatusOr<std::vector<bool>> ChoosePools(const std::vector<Pool>& pools,
                                              const std::vector<Surface>& surfaces,
                                              std::vector<v1::Warning>& warnings) {
  const bool has_outlets = std::ranges::contains(surfaces, Rule::kOutlet, &Surface::rule);
  const double largest = std::ranges::max(pools, {}, &Pool::cells).cells;
  std::vector<bool> kept(pools.size());
  bool any_fed = false;
  int blocked_inlet = kNone;
  double blocked_cells = 0;
  for (size_t i = 0; i < pools.size(); ++i) {
    const Pool& pool = pools[i];
    const bool fed = pool.inlet != kNone, drained = pool.outlet != kNone;
    if (fed && has_outlets && !drained) {
      blocked_inlet = std::min(blocked_inlet, pool.inlet);
      blocked_cells += pool.cells;
      continue;
    }
    any_fed |= fed;
    kept[i] = fed || drained || pool.endless || pool.driving_wall != kNone || pool.cells == largest;
  }
  if (blocked_cells == 0) return kept;
  if (!any_fed) return BlockedInlet(surfaces[blocked_inlet]);
  warnings.push_back(MakeWarning(
      "dead_end", absl::StrFormat("%.0f cells at the inlet %s have no way to an outlet, and were "
                                  "made solid; if they should have one, use cells smaller than "
                                  "the gaps",
                                  std::ceil(blocked_cells), surfaces[blocked_inlet].name)));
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

absl::StatusOr<bool> DropPockets(const std::vector<Surface>& surfaces, Layout& layout,
                                 std::vector<v1::Warning>& warnings) {
  if (surfaces.size() == kFaces) return false;
  Pools pools(layout);
  for (size_t index = 0; index < layout.levels.size(); ++index) {
    NoteContacts(index, layout.levels[index].cut, surfaces, pools);
  }
  CUMULO_ASSIGN_OR_RETURN(const std::vector<bool> kept, ChoosePools(pools.all, surfaces, warnings));
  bool any = false;
  for (size_t index = 0; index < layout.levels.size(); ++index) {
    LevelLayout& level = layout.levels[index];
    const Int3 size = level.grid->lattice().size;
    bool filled = false;
    for (int z = 0; z < size[2]; ++z) {
      for (int y = 0; y < size[1]; ++y) {
        for (const Regions::Stretch& stretch : pools.regions(index).Row(y, z)) {
          const size_t pool = pools.Of(index, stretch.region);
          if (kept[pool]) continue;
          const int patch = pools.all[pool].body;
          level.solids->Fill(y, z, stretch, patch == kNone ? 0 : surfaces[patch].body);
          any = filled = true;
        }
      }
    }
    if (!filled) continue;
    *level.grid = Grid(*level.solids, level.grid->shape(), level.grid->concurrent_runs());
    Renumber(*level.grid, level.cut);
  }
  return any;
}

absl::Status BlockedInlet(const Surface& inlet) {
  return CaseError("bodies", absl::StrFormat("they block the whole section that the inlet %s "
                                             "feeds; check their sizes, or use cells smaller "
                                             "than the gaps",
                                             inlet.name));
}

}  // namespace cumulo
