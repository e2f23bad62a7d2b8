#include "worker/grid/regions.h"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_sort.h>

#include <atomic>
#include <map>
#include <numeric>

#include "worker/grid/cut_links.h"

namespace cumulo {
namespace {

// Whether any cell from `first` on, up to column `end`, has an open link along `step`.
bool AnyOpen(const Grid& grid, Int3 first, int end, const Int3& step) {
  for (; first[0] < end; ++first[0]) {
    if (grid.thin_links().empty() || !grid.IsParted(grid.IdOf(first), DirectionOf(step))) {
      return true;
    }
  }
  return false;
}

}  // namespace

Regions::Regions(const Grid& grid, const Solids& solids) : height_(grid.lattice().size[1]) {
  FindStretches(grid, solids);
  tbb::enumerable_thread_specific<std::vector<Crossing>> crossings;
  tbb::parallel_for(size_t{0}, first_of_row_.size() - 1, [&](size_t index) {
    const Int3 row = {0, static_cast<int>(index % height_), static_cast<int>(index / height_)};
    for (const auto& [dy, dz] : {std::pair(0, 0), {1, 0}, {-1, 1}, {0, 1}, {1, 1}}) {
      if (dz == 0 || grid.lattice().dimensions == 3) JoinRows(grid, row, dy, dz, crossings.local());
    }
  });
  const auto all_crossings = tbb::flatten2d(crossings);
  const std::vector<uint32_t> endless = JoinCrossings({all_crossings.begin(), all_crossings.end()});

  for (uint32_t i = 0; i < stretches_.size(); ++i) {
    Stretch& stretch = stretches_[i];
    if (stretch.region == i) {
      stretch.region = static_cast<uint32_t>(regions_.size());
      regions_.emplace_back();
    } else {
      stretch.region = stretches_[stretch.region].region;
    }
    regions_[stretch.region].cells += stretch.end - stretch.begin;
  }
  for (const uint32_t stretch : endless) regions_[stretches_[stretch].region].endless = true;
}

std::span<const Regions::Stretch> Regions::Row(int y, int z) const {
  const size_t row = static_cast<size_t>(z) * height_ + y;
  return std::span(stretches_)
      .subspan(first_of_row_[row], first_of_row_[row + 1] - first_of_row_[row]);
}

void Regions::FindStretches(const Grid& grid, const Solids& solids) {
  const Int3& size = grid.lattice().size;
  // The row and column of each cell that has a wall on its low side.
  std::vector<std::pair<size_t, int>> walls;
  for (const ThinLink& link : grid.thin_links()) {
    if (link.direction != DirectionOf(-1, 0, 0)) continue;
    const Int3 cell = grid.CellOf(link.id);
    walls.emplace_back(static_cast<size_t>(cell[2]) * height_ + cell[1], cell[0]);
  }
  tbb::parallel_sort(walls);
  const auto for_each_stretch = [&](size_t row, const auto& visit) {
    const auto y = static_cast<int>(row % height_), z = static_cast<int>(row / height_);
    auto wall = std::ranges::lower_bound(walls, std::pair(row, 1));
    for (auto [begin, end] : GapsBetween(solids.Row(y, z), size[0])) {
      for (; wall != walls.end() && *wall < std::pair(row, end); ++wall) {
        visit(std::exchange(begin, wall->second), wall->second);
      }
      visit(begin, end);
    }
  };
  const size_t rows = static_cast<size_t>(size[1]) * size[2];
  first_of_row_.resize(rows + 1);
  tbb::parallel_for(size_t{0}, rows, [&](size_t row) {
    for_each_stretch(row, [&](int /*begin*/, int /*end*/) { ++first_of_row_[row + 1]; });
  });
  std::partial_sum(first_of_row_.begin(), first_of_row_.end(), first_of_row_.begin());
  stretches_.resize(first_of_row_.back());
  tbb::parallel_for(size_t{0}, rows, [&](size_t row) {
    auto index = static_cast<uint32_t>(first_of_row_[row]);
    for_each_stretch(row, [&](int begin, int end) {
      stretches_[index] = {{begin, end}, index};
      ++index;
    });
  });
}

// Union-find with path halving, for many threads at once.
uint32_t Regions::Root(uint32_t stretch) {
  const auto parent_of = [&](uint32_t i) { return std::atomic_ref(stretches_[i].region); };
  while (true) {
    const uint32_t parent = parent_of(stretch);
    const uint32_t grandparent = parent_of(parent);
    if (parent == grandparent) return parent;
    parent_of(stretch).store(grandparent, std::memory_order_relaxed);
    stretch = grandparent;
  }
}

void Regions::Unite(uint32_t a, uint32_t b) {
  while (true) {
    a = Root(a);
    b = Root(b);
    if (a == b) return;
    uint32_t later = std::max(a, b);
    if (std::atomic_ref(stretches_[later].region).compare_exchange_strong(later, std::min(a, b))) {
      return;
    }
  }
}

// Follows the links from `row` to the row that is (dy, dz) away.
void Regions::JoinRows(const Grid& grid, const Int3& row, int dy, int dz,
                       std::vector<Crossing>& crossings) {
  const Lattice& lattice = grid.lattice();
  const Int3 other = Neighbour(lattice, row, {0, dy, dz});
  if (!lattice.Holds(other)) return;
  const auto here = Row(row[1], row[2]), there = Row(other[1], other[2]);
  if (here.empty() || there.empty()) return;
  const auto join = [&](const Stretch& a, const Stretch& b, int x_periods) {
    const Crossing crossing = {static_cast<uint32_t>(&a - stretches_.data()),
                               static_cast<uint32_t>(&b - stretches_.data()),
                               {x_periods, (row[1] + dy - other[1]) / lattice.size[1],
                                (row[2] + dz - other[2]) / lattice.size[2]}};
    if (crossing.periods == Int3{}) return Unite(crossing.from, crossing.to);
    crossings.push_back(crossing);
  };
  const auto any_open = [&](int begin, int end, int dx) {
    return AnyOpen(grid, {begin, row[1], row[2]}, end, {dx, dy, dz});
  };
  const int width = lattice.size[0];
  if (lattice.periodic[0]) {
    if (here.back().end == width && there.front().begin == 0 && any_open(width - 1, width, 1)) {
      join(here.back(), there.front(), 1);
    }
    if (here.front().begin == 0 && there.back().end == width && any_open(0, 1, -1)) {
      join(here.front(), there.back(), -1);
    }
  }
  if (dy == 0 && dz == 0) return;
  for (const Stretch& a : here) {
    for (auto b = std::ranges::lower_bound(there, a.begin, {}, &Stretch::end);
         b != there.end() && b->begin <= a.end; ++b) {
      const auto open = [&](int dx) {
        return any_open(std::max(a.begin, b->begin - dx), std::min(a.end, b->end - dx), dx);
      };
      if (open(0) || open(1) || open(-1)) join(a, *b, 0);
    }
  }
}

// A walk along the crossings gives each piece of a region its place, in periods. One that gets two
// places is endless. Returns a stretch of each such region.
std::vector<uint32_t> Regions::JoinCrossings(std::vector<Crossing> crossings) {
  for (Crossing& crossing : crossings)
    crossing = {Root(crossing.from), Root(crossing.to), crossing.periods};
  tbb::parallel_sort(crossings);
  crossings.erase(std::unique(crossings.begin(), crossings.end()), crossings.end());
  std::multimap<uint32_t, Crossing> leaving;
  for (const auto& [from, to, periods] : crossings) {
    leaving.insert({from, {from, to, periods}});
    leaving.insert({to, {to, from, {-periods[0], -periods[1], -periods[2]}}});
  }
  std::map<uint32_t, Vec3> places;
  std::vector<uint32_t> endless;
  for (const Crossing& start : crossings) {
    if (!places.try_emplace(start.from).second) continue;
    for (std::vector<uint32_t> waiting = {start.from}; !waiting.empty();) {
      const auto [first, last] = leaving.equal_range(waiting.back());
      waiting.pop_back();
      for (const auto& [from, crossing] : std::ranges::subrange(first, last)) {
        const Vec3 place = places[from] + Vec3::From(crossing.periods);
        const auto [known, added] = places.try_emplace(crossing.to, place);
        if (added) waiting.push_back(crossing.to);
        if (known->second != place) endless.push_back(from);
        Unite(from, crossing.to);
      }
    }
  }
  return endless;
}

}  // namespace cumulo
