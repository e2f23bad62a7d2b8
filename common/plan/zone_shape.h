#pragma once

#include <optional>
#include <vector>

#include "common/cell_box.h"
#include "common/plan/lattice.h"

namespace cumulo {

// Where a porous zone, a fan or an actuator disc is, in m.
class ZoneShape {
 public:
  // The zone's defaults are filled in.
  ZoneShape(const v1::Zone& zone, const Lattice& lattice);

  // Infinite along an endless axis.
  const Bounds& bounds() const { return bounds_; }
  // About how much of a cube with this edge is inside. It is exact for a box.
  double Share(const Vec3& center, double edge) const;
  // The surface counts as inside.
  bool Contains(const Vec3& point) const { return Share(point, 1e-6 * cell_size_) > 0; }
  // The ways through it, each over its length. With a velocity u all over it, the flow rate is its
  // volume times the sum of |u . way|.
  std::vector<Vec3> Ways() const;

 private:
  enum Kind { kBox, kSphere, kCylinder };

  void SetRoundBounds();

  Kind kind_ = kBox;
  Bounds bounds_, domain_;
  int dimensions_;
  double cell_size_;
  Vec3 center_, axis_;
  double radius_ = 0, inner_radius_ = 0, length_ = 0;
};

// The cells that a box touches. Where it reaches over a periodic face without spanning the period,
// so do they, and Lattice::Wrap brings them back.
CellBox CellsTouching(const Bounds& bounds, const Lattice& lattice);

}  // namespace cumulo
