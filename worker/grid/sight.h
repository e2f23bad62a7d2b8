#pragma once

#include <vector>

#include "worker/grid/stencil.h"

namespace cumulo {

// Finds the fluid cells that a point has in plain sight. It refers to its arguments, and is safe to
// use from many threads.
class Sight {
 public:
  Sight(const Grid& grid, const Solids& solids) : grid_(grid), solids_(solids) {}

  // Whether the point is in the fluid or on its surface.
  bool IsWet(const Vec3& point) const;

  // Those among the four nearest along each axis that a point in the fluid sees.
  std::vector<Nearby> CellsAround(const Vec3& point) const;

  // The cells for a fit at a point of a surface, on the side of its unit normal, as seen from
  // `lift` cells above it. Empty if that side is dry.
  std::vector<Nearby> CellsAbove(const Vec3& point, const Vec3& normal, double lift) const;

 private:
  void DropHidden(const Vec3& eye, double slack, std::vector<Nearby>& cells) const;
  std::vector<const Solids::Image*> ImagesNear(const Vec3& point) const;

  const Grid& grid_;
  const Solids& solids_;
};

}  // namespace cumulo
