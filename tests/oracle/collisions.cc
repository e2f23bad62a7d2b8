#include "tests/oracle/collisions.h"

#include <cmath>

namespace cumulo::oracle {
namespace {

constexpr int kXX = 2, kYY = 6, kZZ = 18, kXY = 4, kXZ = 10, kYZ = 12, kXYZ = 13;

// Geier et al. 2015. The terms in u^2 restore Galilean invariance. Returns du/dx, dv/dy and dw/dz.
Vec3 RelaxSecondOrder(Values& c, const Vec3& u, double omega, double bulk, const Vec3& advection) {
  const double xx = c[kXX], yy = c[kYY], zz = c[kZZ];
  const double dx = -omega / 2 * (2 * xx - yy - zz) - bulk / 2 * (xx + yy + zz - 1);
  const double dy = dx + 1.5 * omega * (xx - yy);
  const double dz = dx + 1.5 * omega * (xx - zz);
  const double gx = u.x * u.x * dx, gy = u.y * u.y * dy, gz = u.z * u.z * dz;
  const double fourth = omega * (2 * std::pow(1 / omega - 0.5, 2) - 1. / 6);

  const double xx_minus_yy = (1 - omega) * (xx - yy) - 3 * (1 - omega / 2) * (gx - gy) +
                             fourth * (advection.x - advection.y);
  const double xx_minus_zz = (1 - omega) * (xx - zz) - 3 * (1 - omega / 2) * (gx - gz) +
                             fourth * (advection.x - advection.z);
  const double trace = bulk + (1 - bulk) * (xx + yy + zz) - 3 * (1 - bulk / 2) * (gx + gy + gz) +
                       (6 - 3 * (omega + bulk) + omega * bulk) / (3 * omega) *
                           (advection.x + advection.y + advection.z);
  for (const int shear : {kXY, kXZ, kYZ}) c[shear] *= 1 - omega;
  c[kXX] = (trace + xx_minus_yy + xx_minus_zz) / 3;
  c[kYY] = c[kXX] - xx_minus_yy;
  c[kZZ] = c[kXX] - xx_minus_zz;
  return {dx, dy, dz};
}

// Geier et al. 2017. `before` has the cumulants ahead of the collision.
void SetK17Cumulants(Values& c, const Values& before, const Vec3& d, double w, double s,
                     double limit) {
  const double omega3 =
      8 * (w - 2) * (s * (3 * w - 1) - 5 * w) / (8 * w * (5 - 2 * w) + s * (8 + w * (9 * w - 26)));
  const double omega4 =
      8 * (w - 2) * (w + s * (3 * w - 7)) / (s * (56 - 42 * w + 9 * w * w) - 8 * w);
  const double omega5 = 24 * (w - 2) *
                        (4 * w * w + w * s * (18 - 13 * w) + s * s * (2 + w * (6 * w - 11))) /
                        (16 * w * w * (w - 6) - 2 * w * s * (216 + 5 * w * (9 * w - 46)) +
                         s * s * (w * (3 * w - 10) * (15 * w - 28) - 48));
  const double q = (w - s) * (s * (2 + 3 * w) - 8 * w);
  const double a = (4 * w * w + 2 * w * s * (w - 6) + s * s * (w * (10 - 3 * w) - 4)) / q;
  const double b =
      (4 * w * s * (9 * w - 16) - 4 * w * w - 2 * s * s * (2 + 9 * w * (w - 2))) / (3 * q);
  const double h = 1 / w - 0.5;

  const auto relax = [&](double x, double rate) {
    return (1 - rate - (1 - rate) * std::abs(x) / (std::abs(x) + limit)) * x;
  };
  c[kXYZ] = relax(before[kXYZ], omega5);
  for (int axis = 0; axis < 3; ++axis) {
    const int next = (axis + 1) % 3, last = (axis + 2) % 3;
    const int one = kStrides[axis] + 2 * kStrides[next],
              other = kStrides[axis] + 2 * kStrides[last];
    const double sum = relax(before[one] + before[other], omega3);
    const double difference = relax(before[one] - before[other], omega4);
    c[one] = (sum + difference) / 2;
    c[other] = (sum - difference) / 2;
    const int pair = kStrides[next] + kStrides[last];
    c[2 * pair] = -2. / 3 * h * a * (d[next] + d[last]);
    c[2 * kStrides[axis] + pair] = -h / 3 * b * (-3 * w * before[pair]);
  }
}

// The Hermite polynomial of an entry's orders.
double Hermite(int entry, const Vec3& c) {
  double value = 1;
  for (int axis = 0; axis < 3; ++axis) {
    value *= std::array{1., c[axis], c[axis] * c[axis] - 1. / 3}[Digits(entry)[axis]];
  }
  return value;
}

// The central moments above the second order, for a model that sets them itself.
void CloseCentralMoments(Collision::Kind kind, Values& k) {
  for (int entry = 0; entry < 27; ++entry) {
    if (Order(entry) <= 2) continue;
    const auto maxwell = [](int place) {
      const auto [a, b, c] = Digits(place);
      return a == 1 || b == 1 || c == 1 ? 0 : std::pow(3, -Order(place) / 2);
    };
    k[entry] = maxwell(entry);
    if (kind == Collision::kCascaded) continue;
    // A Hermite series about the flow that ends with the second order.
    for (const int second : {kXX, kYY, kZZ, kXY, kXZ, kYZ}) {
      bool divides = true;
      for (int axis = 0; axis < 3; ++axis) divides &= Digits(second)[axis] <= Digits(entry)[axis];
      if (divides) k[entry] += (k[second] - maxwell(second)) * maxwell(entry - second);
    }
  }
}

Values CollideCentrally(const Collision& collision, const Values& f, double omega,
                        const Vec3& advection) {
  const double density = Density(f);
  const Vec3 u = Velocity(f);
  Values k = MomentsAbout(f, u);
  for (double& moment : k) moment /= density;
  const Collision::Kind kind = collision.kind;
  const bool single_rate = kind == Collision::kSingleRate;
  const Values before = single_rate ? Logarithm(k) : k;

  Values c = before;
  const Vec3 d = RelaxSecondOrder(c, u, omega, single_rate ? omega : collision.bulk_rate,
                                  kind == Collision::kK17Advection ? advection : Vec3{});
  for (int i = 0; i < 27; ++i) c[i] *= Order(i) <= 2 ? 1 : single_rate ? 1 - omega : 0;
  if (kind == Collision::kK17 || kind == Collision::kK17Advection) {
    SetK17Cumulants(c, before, d, omega, collision.bulk_rate, collision.limit);
  }
  k = Exponential(c);
  if (kind == Collision::kCascaded || kind == Collision::kRegularized) CloseCentralMoments(kind, k);
  for (double& moment : k) moment *= density;
  return ToPopulations(k, u);
}

// The Hermite polynomials are orthogonal under the lattice's weights.
Values CollideMrt(const Collision& collision, Values f, const Values& settled, double omega) {
  const Values weights = Equilibrium(1, {});
  Values change = {}, norms = {};
  for (int m = 0; m < 27; ++m) {
    for (int i = 0; i < 27; ++i) {
      change[m] += Hermite(m, LatticeVelocity(i)) * (settled[i] - f[i]);
      norms[m] += std::pow(Hermite(m, LatticeVelocity(i)), 2) * weights[i];
    }
  }
  const double swell = (change[kXX] + change[kYY] + change[kZZ]) / 3;
  for (int m = 0; m < 27; ++m) change[m] *= Order(m) > 2 ? collision.rates[Order(m) - 3] : omega;
  for (const int m : {kXX, kYY, kZZ}) change[m] += (collision.bulk_rate - omega) * swell;
  for (int m = 0; m < 27; ++m) {
    for (int i = 0; i < 27; ++i)
      f[i] += weights[i] * Hermite(m, LatticeVelocity(i)) * change[m] / norms[m];
  }
  return f;
}

}  // namespace

Values Collide(const Collision& collision, const Values& f, double omega, const Vec3& advection) {
  if (collision.kind < Collision::kMrt) return CollideCentrally(collision, f, omega, advection);
  const Values settled = Equilibrium(Density(f), Velocity(f));
  if (collision.kind == Collision::kMrt) return CollideMrt(collision, f, settled, omega);
  const double odd_rate =
      collision.kind == Collision::kBgk ? omega : 1 / (0.5 + 3. / 16 / (1 / omega - 0.5));
  Values collided;
  for (int i = 0; i < 27; ++i) {
    const double own = settled[i] - f[i], opposite = settled[26 - i] - f[26 - i];
    collided[i] = f[i] + omega * (own + opposite) / 2 + odd_rate * (own - opposite) / 2;
  }
  return collided;
}

}  // namespace cumulo::oracle
