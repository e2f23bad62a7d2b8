#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <span>

#include "common/vec3.h"

namespace cumulo {

// A closed range of numbers, empty by default.
struct Interval {
  double low = kEndless, high = -kEndless;

  bool empty() const { return low > high; }
  double length() const { return empty() ? 0 : high - low; }
  double middle() const { return (low + high) / 2; }
  void Include(double value) { *this = {std::min(low, value), std::max(high, value)}; }
};

inline constexpr Interval kWholeLine = {-kEndless, kEndless};

inline Interval Overlap(const Interval& a, const Interval& b) {
  return {std::max(a.low, b.low), std::min(a.high, b.high)};
}

inline Interval Hull(const Interval& a, const Interval& b) {
  return {std::min(a.low, b.low), std::max(a.high, b.high)};
}

// The values of t for which origin + t * direction lies in `slab`.
inline Interval ClipToSlab(double origin, double direction, const Interval& slab) {
  if (slab.empty()) return {};
  if (direction == 0) return origin >= slab.low && origin <= slab.high ? kWholeLine : Interval();
  const double a = (slab.low - origin) / direction, b = (slab.high - origin) / direction;
  return {std::min(a, b), std::max(a, b)};
}

// The values of t for which origin + t * direction lies in `box`.
inline Interval ClipToBox(const Vec3& origin, const Vec3& direction, const Bounds& box) {
  Interval inside = kWholeLine;
  for (int axis = 0; axis < 3; ++axis) {
    inside =
        Overlap(inside, ClipToSlab(origin[axis], direction[axis], {box.min[axis], box.max[axis]}));
  }
  return inside;
}

// The entries of `row` whose indices lie in `range`.
inline std::span<uint8_t> Entries(std::span<uint8_t> row, const Interval& range) {
  const Interval whole =
      Overlap({std::ceil(range.low), std::floor(range.high)}, {0, row.size() - 1.0});
  if (whole.empty()) return {};
  return row.subspan(static_cast<size_t>(whole.low), static_cast<size_t>(whole.length()) + 1);
}

inline bool IsVoid(const Bounds& box) {
  return box.min.x > box.max.x || box.min.y > box.max.y || box.min.z > box.max.z;
}

inline bool Encloses(const Bounds& outer, const Bounds& inner) {
  for (int axis = 0; axis < 3; ++axis) {
    if (inner.min[axis] < outer.min[axis] || inner.max[axis] > outer.max[axis]) return false;
  }
  return true;
}

// Bit `axis` of `index` chooses the high side.
inline Vec3 Corner(const Bounds& box, int index) {
  Vec3 corner;
  for (int axis = 0; axis < 3; ++axis) corner[axis] = (index >> axis & 1 ? box.max : box.min)[axis];
  return corner;
}

}  // namespace cumulo
