#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace cumulo {

// A point or direction in space. A 2D case lies in the plane z = 0.
struct Vec3 {
  double x = 0, y = 0, z = 0;

  // From a case's list of up to three numbers; the rest are zero.
  template <class List>
  static Vec3 From(const List& list) {
    Vec3 v;
    for (int axis = 0; axis < std::min<int>(3, list.size()); ++axis) v[axis] = list[axis];
    return v;
  }
  static Vec3 Unit(int axis) {
    Vec3 v;
    v[axis] = 1;
    return v;
  }

  double& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
  double operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }

  friend bool operator==(const Vec3&, const Vec3&) = default;
  friend Vec3 operator+(const Vec3& a, const Vec3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend Vec3 operator-(const Vec3& a, const Vec3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend Vec3 operator*(double s, const Vec3& v) { return {s * v.x, s * v.y, s * v.z}; }
  friend Vec3 operator/(const Vec3& v, double s) { return {v.x / s, v.y / s, v.z / s}; }
  Vec3& operator+=(const Vec3& v) { return *this = *this + v; }
};

inline double Dot(const Vec3& a, const Vec3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline Vec3 Cross(const Vec3& a, const Vec3& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline double Norm(const Vec3& v) { return std::sqrt(Dot(v, v)); }
inline Vec3 Normalized(const Vec3& v) { return v / Norm(v); }

// A box along the axes. Its sides may be infinite.
struct Bounds {
  Vec3 min, max;
};

inline constexpr double kEndless = std::numeric_limits<double>::infinity();

inline constexpr Bounds kNoBounds = {{kEndless, kEndless, kEndless},
                                     {-kEndless, -kEndless, -kEndless}};

inline void Include(Bounds& box, const Vec3& point) {
  for (int axis = 0; axis < 3; ++axis) {
    box.min[axis] = std::min(box.min[axis], point[axis]);
    box.max[axis] = std::max(box.max[axis], point[axis]);
  }
}

inline Bounds Grown(const Bounds& box, double margin) {
  const Vec3 shift = {margin, margin, margin};
  return {box.min - shift, box.max + shift};
}

inline Vec3 Clamped(Vec3 point, const Bounds& box) {
  for (int axis = 0; axis < 3; ++axis)
    point[axis] = std::clamp(point[axis], box.min[axis], box.max[axis]);
  return point;
}

inline Bounds Common(const Bounds& a, const Bounds& b) {
  Bounds common;
  for (int axis = 0; axis < 3; ++axis) {
    common.min[axis] = std::max(a.min[axis], b.min[axis]);
    common.max[axis] = std::min(a.max[axis], b.max[axis]);
  }
  return common;
}

// A cell's coordinates, or a count of cells along each axis.
using Int3 = std::array<int, 3>;

}  // namespace cumulo
