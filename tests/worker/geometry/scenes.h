#pragma once

#include <google/protobuf/text_format.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "tests/support/status.h"
#include "worker/geometry/scene.h"

namespace cumulo {

inline constexpr char kSpace[] = "min: [-2, -2, -2] max: [2, 2, 2] cell_size: 0.1";
inline constexpr char kPlane[] = "min: [-2, -2] max: [2, 2] cell_size: 0.1";

// A case from its bodies and its domain in protobuf's text format.
inline v1::Case CaseWith(const std::vector<std::string>& bodies,
                         const std::string& domain = kSpace) {
  std::string text = "domain {" + domain + "}";
  for (const std::string& body : bodies) text += " bodies {" + body + "}";
  v1::Case spec;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &spec)) << text;
  return spec;
}

// The volume that a shape's triangles enclose. It is positive if they are wound outwards.
inline double VolumeInTriangles(const Shape& shape) {
  double volume = 0;
  shape.VisitTriangles({{-2, -2, -2}, {2, 2, 2}}, [&](const Triangle& triangle, int /*part*/) {
    volume += Dot(triangle[0], AreaVector(triangle)) / 3;
  });
  return volume;
}

// A shape on a cubic lattice of points.
class Voxels {
 public:
  Voxels(const Shape& shape, const Vec3& origin, double step, int size)
      : shape_(shape), origin_(origin), step_(step), size_(size), solid_(size * size * size) {
    for (int row = 0; row < size * size; ++row) {
      shape.ContainsRow(Point({0, row % size, row / size}), step,
                        std::span(solid_).subspan(row * size, size));
    }
  }

  const std::vector<uint8_t>& solid() const { return solid_; }
  int Count() const { return std::ranges::count(solid_, 1); }
  double Volume() const { return Count() * step_ * step_ * step_; }

  // The links from a fluid point to a solid neighbour on which FirstHit finds no surface.
  int Leaks() const {
    int leaks = 0;
    for (int index = 0; index < std::ssize(solid_); ++index) {
      if (solid_[index] == 0) continue;
      const int x = index % size_, y = index / size_ % size_, z = index / size_ / size_;
      for (int link = 0; link < 27; ++link) {
        const int i = x + link % 3 - 1, j = y + link / 3 % 3 - 1, k = z + link / 9 - 1;
        if (!IsFluid(i, j, k)) continue;
        const auto hit = shape_.FirstHit(Point({i, j, k}), Point({x, y, z}));
        if (!hit || hit->fraction <= 0 || hit->fraction > 1) ++leaks;
      }
    }
    return leaks;
  }

 private:
  Vec3 Point(const Int3& cell) const { return origin_ + step_ * Vec3::From(cell); }
  bool IsFluid(int x, int y, int z) const {
    return x >= 0 && x < size_ && y >= 0 && y < size_ && z >= 0 && z < size_ &&
           solid_[x + size_ * (y + size_ * z)] == 0;
  }

  const Shape& shape_;
  Vec3 origin_;
  double step_;
  int size_;
  std::vector<uint8_t> solid_;
};

}  // namespace cumulo
