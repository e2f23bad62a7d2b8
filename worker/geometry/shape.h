#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>

#include "common/vec3.h"

namespace cumulo {

// A solid, in metres. Points on its surface count as inside. Safe to query from many threads.
class Shape {
 public:
  virtual ~Shape() = default;

  // Infinite along an endless axis.
  virtual Bounds bounds() const = 0;

  // Sets inside[i] to 1 or 0 for the point `start` + i * `step` along x.
  virtual void ContainsRow(const Vec3& start, double step, std::span<uint8_t> inside) const = 0;

  // The fraction of the way from `from`, which is outside, to `to` at which the segment first
  // meets the surface, if it does.
  virtual std::optional<double> FirstHit(const Vec3& from, const Vec3& to) const = 0;

  // Visits sets of points in `window`. Seen along `direction`, their convex hulls cover the part of
  // the surface that is in the window, and nothing but the solid.
  using PatchVisitor = std::function<void(std::span<const Vec3>)>;
  virtual void VisitPatches(const Bounds& window, const Vec3& direction,
                            const PatchVisitor& visit) const = 0;

  bool Contains(const Vec3& point) const {
    uint8_t inside = 0;
    ContainsRow(point, 1, {&inside, 1});
    return inside != 0;
  }
};

}  // namespace cumulo
