#pragma once

#include <memory>

#include "common/case/formula.h"

namespace cumulo {

// A boundary's velocity by position, in m/s, however the case gives it. Each thread needs its own
// copy.
class VelocityProfile {
 public:
  // That of a boundary at `field`. `inward` is its normal, and `area` what a flow rate is spread
  // evenly over.
  static absl::StatusOr<VelocityProfile> Of(const v1::Boundary& boundary,
                                            const Parameters& parameters, const std::string& field,
                                            const Vec3& inward, double area);

  // A rigid rotation, in radians a second.
  static VelocityProfile Turning(const Vec3& spin, const Vec3& center) {
    VelocityProfile profile;
    profile.spin_ = spin;
    profile.spin_center_ = center;
    return profile;
  }

  // Whether it is the same everywhere.
  bool constant() const;
  // It may be NaN or infinite.
  Vec3 operator()(const Vec3& point);

 private:
  class Samples;

  VectorFormula vector_;
  Formula speed_;
  Vec3 inward_;
  // In radians a second.
  Vec3 spin_, spin_center_;
  std::shared_ptr<const Samples> table_;
};

// Whether a boundary sets the pressure, and the pressure before any modulation, in Pa.
inline bool SetsPressure(const v1::Boundary& boundary) {
  return boundary.has_outlet() || boundary.inlet().has_pressure();
}
inline double PressureOf(const v1::Boundary& boundary) {
  return boundary.outlet().pressure() + boundary.inlet().pressure();
}

}  // namespace cumulo
