#pragma once

#include "common/case/velocity_profile.h"

namespace cumulo {

// A case's rotating frame, in SI units. Without one, nothing turns and nothing is converted.
struct Frame {
  // What a velocity that is given at rest looks like from the frame.
  enum class Look {
    // It is symmetric about the axis.
    kSteady,
    // It is the same all round the axis, and partly across it. So it turns backwards.
    kCrossWind,
    kOther,
  };

  // Of a checked case.
  static Frame Of(const v1::Case& spec);

  // A unit vector.
  Vec3 axis = Vec3::Unit(2);
  Vec3 center;
  // In radians a second.
  double rate = 0;
  // Whether the case's velocities are measured at rest, and so differ from the lattice's.
  bool converts = false;

  Vec3 spin() const { return rate * axis; }
  // What is added to the lattice's velocity to give the case's.
  Vec3 VelocityAt(const Vec3& point) const {
    return converts ? Cross(spin(), point - center) : Vec3{};
  }
  // How a wall's velocity looks from a cell beside it: the frame's own turning shears nothing.
  Vec3 CarriedTo(const Vec3& cell, const Vec3& foot, const Vec3& velocity) const {
    return velocity + VelocityAt(cell) - VelocityAt(foot);
  }
  // Whether the frame turns about this axis of the domain.
  bool TurnsAbout(int domain_axis) const { return std::abs(axis[domain_axis]) > 1 - 1e-12; }
  // Whether a face sweeps through the fluid at rest.
  bool Sweeps(int face) const { return converts && !TurnsAbout(face / 2); }

  // Found from samples in the domain.
  Look LookOf(VelocityProfile velocity, const v1::Domain& domain) const;
};

// Whether a body's surface has no motion of its own, and so turns with any frame.
inline bool IsCarried(const v1::Boundary& surface) {
  return surface.wall().velocity().empty() && !surface.wall().has_rotation();
}

}  // namespace cumulo
