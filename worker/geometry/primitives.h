#pragma once

#include <memory>

#include "worker/geometry/shape.h"

namespace cumulo {

// A point within `tolerance` of the surface is inside, so that rounding does not decide about cell
// centres that lie on it.
std::unique_ptr<Shape> MakeSphere(const Vec3& center, double radius, double tolerance);
// `length` may be infinite.
std::unique_ptr<Shape> MakeCylinder(const Vec3& center, const Vec3& axis, double radius,
                                    double length, double tolerance);
std::unique_ptr<Shape> MakeBox(const Bounds& box, double tolerance);

// The cut through `solid` at z = 0, endless along z.
std::unique_ptr<Shape> MakeSection(std::unique_ptr<Shape> solid);

}  // namespace cumulo
