#pragma once

#include <absl/container/inlined_vector.h>

#include <functional>
#include <span>
#include <vector>

#include "common/cell_box.h"
#include "common/plan/lattice.h"

namespace cumulo {

// Cells along x.
struct Span {
  int begin, end;
};
using Spans = absl::InlinedVector<Span, 2>;

// Sorts spans, joins those that touch, and drops the empty ones.
void JoinSpans(Spans& spans);

// Where a row's marks are 1. The first is that of cell `first`.
Spans MarkedSpans(std::span<const uint8_t> marks, int first);

// These take and give spans that are sorted and apart.
int64_t CountCells(std::span<const Span> spans);
Spans GapsBetween(std::span<const Span> spans, int width);
Spans SharedBy(std::span<const Span> a, std::span<const Span> b);

// Some cells of a lattice, as spans along x. Its work and its memory grow with the number of rows.
class CellSet {
 public:
  CellSet() = default;
  // It calls row(y, z) for the rows of a box, from several threads. Their spans may overlap.
  CellSet(const CellBox& box, const std::function<Spans(int y, int z)>& row);
  explicit CellSet(const CellBox& box);

  bool empty() const { return cells_ == 0; }
  int64_t cells() const { return cells_; }
  // The smallest box that holds them.
  const CellBox& bounds() const { return bounds_; }

  std::span<const Span> Row(int y, int z) const;
  bool Has(const Int3& cell) const;

  // Calls visit(y, z, span) for each span.
  template <class F>
  void ForEachSpan(const F& visit) const {
    for (int z = bounds_.first[2]; z < bounds_.first[2] + bounds_.size[2]; ++z) {
      for (int y = bounds_.first[1]; y < bounds_.first[1] + bounds_.size[1]; ++y) {
        for (const Span& span : Row(y, z)) visit(y, z, span);
      }
    }
  }

 private:
  // That of `rows_`.
  CellBox box_ = {};
  CellBox bounds_ = {};
  int64_t cells_ = 0;
  std::vector<Spans> rows_;
};

// The smallest box that holds both. An empty one counts for nothing.
CellBox Hull(const CellBox& a, const CellBox& b);

CellSet Union(std::span<const CellSet> sets);
CellSet Without(const CellSet& set, const CellSet& taken);
CellSet Within(const CellSet& set, const CellSet& other);
// With cell `first` as cell zero.
CellSet CountedFrom(const CellSet& set, const Int3& first);

// With the cells of the lattice that are no further from it along any axis, across periodic faces
// too; or, if `round`, no further in a straight line.
CellSet Grown(const CellSet& set, const Lattice& lattice, double cells, bool round = false);

// The cells of the next finer lattice that fill some cells along an axis, and the reverse. At a
// face, a cell may have one such cell or three.
Span FinerSpan(Span span, int axis, const Lattice& coarse, const Lattice& fine);
Span CoarserSpan(Span span, int axis, const Lattice& coarse, const Lattice& fine);
CellSet Finer(const CellSet& set, const Lattice& coarse, const Lattice& fine);
CellSet Coarser(const CellSet& set, const Lattice& coarse, const Lattice& fine);

}  // namespace cumulo
