#pragma once

#include <span>
#include <vector>

#include "common/plan/lattice.h"
#include "worker/geometry/scene.h"

namespace cumulo {

// The cells whose centres lie in a body, as spans along x. It grows with the bodies' surface.
class Solids {
 public:
  struct Span {
    int begin, end;
  };

  // A body, or a copy of it that a periodic face brings back into the domain.
  struct Image {
    int body;
    const Shape* shape;
    Vec3 shift;
    // Cell coordinates that hold it, with a margin of one cell.
    Bounds reach;
  };

  Solids(const Lattice& lattice, const Scene& scene);

  // Sorted, and apart from each other.
  std::span<const Span> Row(int y, int z) const { return rows_[RowIndex(y, z)]; }
  // The images that a link from this row could meet.
  std::vector<const Image*> NearRow(int y, int z) const;

  int64_t cells() const { return cells_; }
  int64_t cells_of(int body) const { return body_cells_[body]; }
  // The smallest share of fluid in any cross-section normal to an axis.
  double Narrowest(int axis) const;

 private:
  size_t RowIndex(int y, int z) const { return static_cast<size_t>(z) * lattice_.size[1] + y; }
  void AddImages(int body, const Shape& shape);
  std::vector<Span> FindSpans(const Image& image, int y, int z) const;

  Lattice lattice_;
  std::vector<Image> images_;
  std::vector<std::vector<Span>> rows_;
  std::vector<int64_t> body_cells_;
  int64_t cells_ = 0;
};

// Sorts spans, and joins those that touch.
void JoinSpans(std::vector<Solids::Span>& spans);

}  // namespace cumulo
