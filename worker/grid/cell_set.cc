#include "worker/grid/cell_set.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace cumulo {
namespace {

Span SideOf(const CellBox& box, int axis) {
  return {box.first[axis], box.first[axis] + box.size[axis]};
}

void SetSide(CellBox& box, int axis, Span span) {
  box.first[axis] = span.begin;
  box.size[axis] = span.end - span.begin;
}

// Takes a set to another level. `there` maps spans along an axis to that level, and `back` from it.
template <class There, class Back>
CellSet OnOtherLevel(const CellSet& set, const There& there, const Back& back) {
  if (set.empty()) return {};
  CellBox box;
  for (int axis = 0; axis < 3; ++axis) SetSide(box, axis, there(SideOf(set.bounds(), axis), axis));
  return {box, [&](int y, int z) {
            const Span ys = back({y, y + 1}, 1), zs = back({z, z + 1}, 2);
            Spans spans;
            for (int k = zs.begin; k < zs.end; ++k) {
              for (int j = ys.begin; j < ys.end; ++j) {
                for (const Span& span : set.Row(j, k)) spans.push_back(there(span, 0));
              }
            }
            return spans;
          }};
}

void AddGrownSpan(Span span, int reach, const Lattice& lattice, Spans& spans) {
  const int size = lattice.size[0], begin = span.begin - reach, end = span.end + reach;
  spans.push_back({std::max(begin, 0), std::min(end, size)});
  if (!lattice.periodic[0]) return;
  if (begin < 0) spans.push_back({std::max(begin + size, 0), size});
  if (end > size) spans.push_back({0, std::min(end - size, size)});
}

}  // namespace

void JoinSpans(Spans& spans) {
  std::ranges::sort(spans, {}, &Span::begin);
  size_t kept = 0;
  for (const Span span : spans) {
    if (span.begin >= span.end) continue;
    if (kept > 0 && span.begin <= spans[kept - 1].end) {
      spans[kept - 1].end = std::max(spans[kept - 1].end, span.end);
    } else {
      spans[kept++] = span;
    }
  }
  spans.resize(kept);
}

Spans MarkedSpans(std::span<const uint8_t> marks, int first) {
  Spans spans;
  for (auto end = marks.begin();;) {
    const auto begin = std::find(end, marks.end(), 1);
    end = std::find(begin, marks.end(), 0);
    if (begin == end) return spans;
    spans.push_back({first + static_cast<int>(begin - marks.begin()),
                     first + static_cast<int>(end - marks.begin())});
  }
}

int64_t CountCells(std::span<const Span> spans) {
  int64_t cells = 0;
  for (const Span& span : spans) cells += span.end - span.begin;
  return cells;
}

Spans GapsBetween(std::span<const Span> spans, int width) {
  Spans gaps;
  int begin = 0;
  for (const Span& span : spans) {
    if (span.begin > begin) gaps.push_back({begin, span.begin});
    begin = span.end;
  }
  if (begin < width) gaps.push_back({begin, width});
  return gaps;
}

Spans SharedBy(std::span<const Span> a, std::span<const Span> b) {
  Spans shared;
  while (!a.empty() && !b.empty()) {
    const Span both = {std::max(a[0].begin, b[0].begin), std::min(a[0].end, b[0].end)};
    if (both.begin < both.end) shared.push_back(both);
    std::span<const Span>& ended = a[0].end < b[0].end ? a : b;
    ended = ended.subspan(1);
  }
  return shared;
}

CellSet::CellSet(const CellBox& box, const std::function<Spans(int y, int z)>& row)
    : box_(box), rows_(box.cells() > 0 ? box.rows() : 0) {
  const auto place = [&](int64_t index) {
    return std::pair<int, int>(box.first[1] + index % box.size[1],
                               box.first[2] + index / box.size[1]);
  };
  tbb::parallel_for(size_t{0}, rows_.size(), [&](size_t index) {
    Spans spans = std::apply(row, place(index));
    JoinSpans(spans);
    rows_[index].assign(spans.begin(), spans.end());
  });
  for (size_t index = 0; index < rows_.size(); ++index) {
    const Spans& spans = rows_[index];
    if (spans.empty()) continue;
    cells_ += CountCells(spans);
    const auto [y, z] = place(index);
    bounds_ = Hull(bounds_, {{spans[0].begin, y, z}, {spans.back().end - spans[0].begin, 1, 1}});
  }
}

CellSet::CellSet(const CellBox& box)
    : CellSet(box, [&](int /*y*/, int /*z*/) { return Spans{SideOf(box, 0)}; }) {}

std::span<const Span> CellSet::Row(int y, int z) const {
  y -= box_.first[1];
  z -= box_.first[2];
  if (rows_.empty() || y < 0 || y >= box_.size[1] || z < 0 || z >= box_.size[2]) return {};
  return rows_[static_cast<size_t>(z) * box_.size[1] + y];
}

bool CellSet::Has(const Int3& cell) const {
  const std::span<const Span> row = Row(cell[1], cell[2]);
  const auto span = std::ranges::upper_bound(row, cell[0], {}, &Span::end);
  return span != row.end() && span->begin <= cell[0];
}

CellBox Hull(const CellBox& a, const CellBox& b) {
  if (a.cells() == 0 || b.cells() == 0) return a.cells() == 0 ? b : a;
  CellBox hull;
  for (int axis = 0; axis < 3; ++axis) {
    const Span one = SideOf(a, axis), other = SideOf(b, axis);
    SetSide(hull, axis, {std::min(one.begin, other.begin), std::max(one.end, other.end)});
  }
  return hull;
}

CellSet Union(std::span<const CellSet> sets) {
  if (sets.size() < 2) return sets.empty() ? CellSet() : sets[0];
  const CellSet a = Union(sets.first(sets.size() / 2)), b = Union(sets.subspan(sets.size() / 2));
  return {Hull(a.bounds(), b.bounds()), [&](int y, int z) {
            Spans spans;
            for (const CellSet* set : {&a, &b}) {
              std::ranges::copy(set->Row(y, z), std::back_inserter(spans));
            }
            return spans;
          }};
}

CellSet Without(const CellSet& set, const CellSet& taken) {
  return {set.bounds(), [&](int y, int z) {
            return SharedBy(set.Row(y, z),
                            GapsBetween(taken.Row(y, z), std::numeric_limits<int>::max()));
          }};
}

CellSet Within(const CellSet& set, const CellSet& other) {
  return {set.bounds(), [&](int y, int z) { return SharedBy(set.Row(y, z), other.Row(y, z)); }};
}

CellSet CountedFrom(const CellSet& set, const Int3& first) {
  CellBox box = set.bounds();
  for (int axis = 0; axis < 3; ++axis) box.first[axis] -= first[axis];
  return {box, [&](int y, int z) {
            Spans spans;
            for (const auto [begin, end] : set.Row(y + first[1], z + first[2])) {
              spans.push_back({begin - first[0], end - first[0]});
            }
            return spans;
          }};
}

CellSet Grown(const CellSet& set, const Lattice& lattice, double cells, bool round) {
  if (set.empty()) return {};
  const auto reach = static_cast<int>(cells);
  const int depth = lattice.dimensions == 2 ? 0 : reach;
  CellBox box;
  for (int axis = 0; axis < 3; ++axis) {
    const auto [begin, end] = SideOf(set.bounds(), axis);
    const Span side = {std::max(begin - reach, 0), std::min(end + reach, lattice.size[axis])};
    SetSide(box, axis, lattice.periodic[axis] ? Span{0, lattice.size[axis]} : side);
  }
  return {box, [&](int y, int z) {
            Spans spans;
            for (int dz = -depth; dz <= depth; ++dz) {
              for (int dy = -reach; dy <= reach; ++dy) {
                const double square = cells * cells - (round ? dy * dy + dz * dz : 0);
                if (square < 0) continue;
                const Int3 row = lattice.Wrap({0, y + dy, z + dz});
                for (const Span& span : set.Row(row[1], row[2])) {
                  AddGrownSpan(span, static_cast<int>(std::sqrt(square)), lattice, spans);
                }
              }
              JoinSpans(spans);
            }
            return spans;
          }};
}

Span FinerSpan(Span span, int axis, const Lattice& coarse, const Lattice& fine) {
  const auto edge = [&](int at) {
    if (at == 0 || at == coarse.size[axis]) return at == 0 ? 0 : fine.size[axis];
    return std::clamp(2 * (at + coarse.offset[axis]) - fine.offset[axis], 0, fine.size[axis]);
  };
  return {edge(span.begin), edge(span.end)};
}

Span CoarserSpan(Span span, int axis, const Lattice& coarse, const Lattice& fine) {
  const auto holder = [&](int cell) {
    return std::clamp(((cell + fine.offset[axis]) >> 1) - coarse.offset[axis], 0,
                      coarse.size[axis] - 1);
  };
  return {holder(span.begin), holder(span.end - 1) + 1};
}

CellSet Finer(const CellSet& set, const Lattice& coarse, const Lattice& fine) {
  return OnOtherLevel(
      set, [&](Span span, int axis) { return FinerSpan(span, axis, coarse, fine); },
      [&](Span span, int axis) { return CoarserSpan(span, axis, coarse, fine); });
}

CellSet Coarser(const CellSet& set, const Lattice& coarse, const Lattice& fine) {
  return OnOtherLevel(
      set, [&](Span span, int axis) { return CoarserSpan(span, axis, coarse, fine); },
      [&](Span span, int axis) { return FinerSpan(span, axis, coarse, fine); });
}

}  // namespace cumulo
