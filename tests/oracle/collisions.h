#pragma once

#include "tests/oracle/populations.h"

namespace cumulo::oracle {

struct Collision {
  enum Kind { kK15, kSingleRate, kK17, kK17Advection, kCascaded, kRegularized, kMrt, kTrt, kBgk };

  Kind kind = kK15;
  double bulk_rate = 1;
  // K17's threshold.
  double limit = 0.01;
  // MRT's, for orders 3 to 6.
  std::array<double, 4> rates = {1.2, 1.4, 1.2, 1.4};
};

// `advection` holds d/da (u_a du_a/da) for each axis a.
Values Collide(const Collision& collision, const Values& f, double omega, const Vec3& advection);

}  // namespace cumulo::oracle
