#pragma once

#include <memory>

#include "worker/geometry/shape.h"

namespace cumulo {

struct Walls {
  // A point this close to the surface is on it, so that rounding does not decide about cell
  // centres that lie there.
  double tolerance = 0;
  // Whether the fluid is inside.
  bool vessel = false;
};

std::unique_ptr<Shape> MakeSphere(const Vec3& center, double radius, const Walls& walls);
// `length` may be infinite. Part 0 is the barrel, and 1 and 2 are the ends.
std::unique_ptr<Shape> MakeCylinder(const Vec3& center, const Vec3& axis, double radius,
                                    double length, const Walls& walls);
// Its parts are its sides, in the order of the domain's faces.
std::unique_ptr<Shape> MakeBox(const Bounds& box, const Walls& walls);

}  // namespace cumulo
