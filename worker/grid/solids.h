#pragma once

#include <span>
#include <vector>

#include "common/plan/lattice.h"
#include "worker/geometry/scene.h"

namespace cumulo {

// The cells whose centres lie in a solid or outside a vessel, as spans along x. It grows with the
// bodies' surface.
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

    bool Reaches(int axis, int index) const {
      return index >= reach.min[axis] && index <= reach.max[axis];
    }
    // The cells of a row that are within its reach.
    Span Columns(int width) const;
  };

  Solids(const Lattice& lattice, const Scene& scene);

  // Sorted, and apart from each other.
  std::span<const Span> Row(int y, int z) const { return rows_[RowIndex(y, z)]; }
  // Visits, in the order of their bodies, the images that a link from this row could meet.
  template <class Visitor>
  void ForEachNear(int y, int z, const Visitor& visit) const {
    for (const int index : bundles_[BundleIndex(y, z)]) {
      if (images_[index].Reaches(1, y) && images_[index].Reaches(2, z)) visit(images_[index]);
    }
  }

  // Makes fluid cells solid, as a part of a body.
  void Fill(int y, int z, Span span, int body);

  // The body that is a vessel, or -1.
  int vessel() const { return vessel_; }
  int64_t cells() const { return cells_; }
  int64_t cells_of(int body) const { return body_cells_[body]; }
  // The smallest share of fluid in any cross-section normal to an axis.
  double Narrowest(int axis) const;

 private:
  // The rows along each side of a bundle.
  static constexpr int kBundle = 8;

  size_t RowIndex(int y, int z) const { return static_cast<size_t>(z) * lattice_.size[1] + y; }
  size_t BundleIndex(int y, int z) const {
    return static_cast<size_t>(z / kBundle) * (lattice_.size[1] / kBundle + 1) + y / kBundle;
  }
  void AddImages(int body, const Shape& shape);
  void BundleImages();
  void FindRow(int y, int z);
  void AddSpans(const Image& image, int y, int z, std::vector<Span>& spans) const;

  Lattice lattice_;
  std::vector<Image> images_;
  // The images near each bundle of rows.
  std::vector<std::vector<int>> bundles_;
  int vessel_ = -1;
  std::vector<std::vector<Span>> rows_;
  std::vector<int64_t> body_cells_;
  int64_t cells_ = 0;
};

// Sorts spans, and joins those that touch.
void JoinSpans(std::vector<Solids::Span>& spans);

// What sorted spans leave of a row.
std::vector<Solids::Span> GapsBetween(std::span<const Solids::Span> spans, int width);

}  // namespace cumulo
