#pragma once

#include <span>
#include <vector>

#include "worker/geometry/scene.h"
#include "worker/grid/territory.h"

namespace cumulo {

// The cells that hold no fluid on a level, as spans along x: those whose centres lie in a solid or
// outside a vessel, and those that are not active. It grows with the bodies' surface.
class Solids {
 public:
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

  Solids(std::shared_ptr<const Territory> territory, const Scene& scene);

  const std::shared_ptr<const Territory>& territory() const { return territory_; }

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
  // These count owned cells.
  int64_t cells() const { return cells_; }
  int64_t cells_of(int body) const { return body_cells_[body]; }
  // By place along an axis, the fluid ones.
  std::vector<int64_t> CountFluid(int axis) const;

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
  void AddSpans(const Image& image, int y, int z, Spans& spans) const;
  int64_t CountOwned(int y, int z, std::span<const Span> spans) const;

  std::shared_ptr<const Territory> territory_;
  const Lattice& lattice_;
  std::vector<Image> images_;
  // The images near each bundle of rows.
  std::vector<std::vector<int>> bundles_;
  int vessel_ = -1;
  std::vector<Spans> rows_;
  std::vector<int64_t> body_cells_;
  int64_t cells_ = 0;
};

}  // namespace cumulo
