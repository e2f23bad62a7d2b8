#include "common/case/frame.h"

#include <numbers>

namespace cumulo {

Frame Frame::Of(const v1::Case& spec) {
  Frame frame;
  if (!spec.has_rotating_frame()) return frame;
  const v1::RotatingFrame& given = spec.rotating_frame();
  if (!given.axis().empty()) frame.axis = Normalized(Vec3::From(given.axis()));
  frame.center = Vec3::From(given.center());
  frame.rate = given.rpm() * std::numbers::pi / 30;
  frame.converts = given.velocities() != v1::RotatingFrame::VELOCITIES_RELATIVE;
  return frame;
}

Frame::Look Frame::LookOf(VelocityProfile velocity, const v1::Domain& domain) const {
  constexpr int kSamples = 64;
  constexpr double kTolerance = 1e-4;
  // Multiples of these roots fill a box evenly.
  const Vec3 steps = {std::sqrt(2), std::sqrt(3), std::sqrt(5)};
  double largest = 0, asymmetry = 0, variation = 0;
  for (int i = 1; i <= kSamples; ++i) {
    const auto turned = [&](const Vec3& v) {
      const Vec3 along = Dot(v, axis) * axis;
      return along + std::cos(i) * (v - along) + std::sin(i) * Cross(axis, v);
    };
    Vec3 point;
    for (int k = 0; k < domain.min_size(); ++k) {
      point[k] = std::lerp(domain.min(k), domain.max(k), std::fmod(i * steps[k], 1));
    }
    const Vec3 here = velocity(point), there = velocity(center + turned(point - center));
    if (!std::isfinite(Norm(here + there))) continue;
    largest = std::max(largest, Norm(here));
    asymmetry = std::max(asymmetry, Norm(there - turned(here)));
    variation = std::max(variation, Norm(there - here));
  }
  if (asymmetry <= kTolerance * largest) return Look::kSteady;
  return variation <= kTolerance * largest ? Look::kCrossWind : Look::kOther;
}

}  // namespace cumulo
