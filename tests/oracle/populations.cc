#include "tests/oracle/populations.h"

#include <numeric>
#include <vector>

namespace cumulo::oracle {
namespace {

// Entry [i][n] is what the central moment of order n gives to the population with velocity i - 1.
Matrix InverseTransform(double u) {
  return {{{(u * u - u) / 2, u - 0.5, 0.5},  //
           {1 - u * u, -2 * u, -1},
           {(u * u + u) / 2, u + 0.5, 0.5}}};
}

// Entry (a, b, c) stands for x^a y^b z^c / (a! b! c!), and higher powers are dropped.
Values Multiply(const Values& p, const Values& q) {
  static const std::vector<Int3> terms = [] {
    std::vector<Int3> found;
    for (int i = 0; i < 27; ++i) {
      for (int j = 0; j < 27; ++j) {
        int times = Order(i) >= 2 && Order(j) >= 2 ? 1 : 0;
        for (int axis = 0; axis < 3; ++axis) {
          const int a = Digits(i)[axis], b = Digits(j)[axis];
          times *= a + b > 2 ? 0 : 1 + a * b;
        }
        if (times > 0) found.push_back({i, j, times});
      }
    }
    return found;
  }();
  Values product = {};
  for (const auto [i, j, times] : terms) product[i + j] += times * p[i] * q[j];
  return product;
}

// z + a z^2 + b z^3, of the terms from the second order on. Higher powers have no term that counts.
Values Series(Values z, double a, double b) {
  const Values square = Multiply(z, z);
  const Values cube = Multiply(square, z);
  for (int i = 0; i < 27; ++i) z[i] = Order(i) < 2 ? 0 : z[i] + a * square[i] + b * cube[i];
  return z;
}

}  // namespace

double Density(const Values& f) { return std::accumulate(f.begin(), f.end(), 0.0); }

Vec3 Velocity(const Values& f) {
  Vec3 momentum;
  for (int i = 0; i < 27; ++i) momentum += f[i] * LatticeVelocity(i);
  return momentum / Density(f);
}

Values MomentsAbout(const Values& f, const Vec3& u) {
  Values k = f;
  for (int axis = 0; axis < 3; ++axis) {
    const int step = kStrides[axis];
    for (int first = 0; first < 27; ++first) {
      if (Digits(first)[axis] != 0) continue;
      const double down = k[first], rest = k[first + step], up = k[first + 2 * step];
      const double v = u[axis];
      k[first] = down + rest + up;
      k[first + step] = down * (-1 - v) - rest * v + up * (1 - v);
      k[first + 2 * step] = down * (1 + v) * (1 + v) + rest * v * v + up * (1 - v) * (1 - v);
    }
  }
  return k;
}

Values ToPopulations(const Values& k, const Vec3& u) {
  const Matrix x = InverseTransform(u.x), y = InverseTransform(u.y), z = InverseTransform(u.z);
  Values f = {};
  for (int c = 0; c < 3; ++c) {
    for (int b = 0; b < 3; ++b) {
      const double* line = &k[3 * b + 9 * c];
      for (int i = 0; i < 3; ++i) {
        const double along_x = x[i][0] * line[0] + x[i][1] * line[1] + x[i][2] * line[2];
        for (int j = 0; j < 3; ++j) {
          for (int l = 0; l < 3; ++l) f[i + 3 * j + 9 * l] += along_x * y[j][b] * z[l][c];
        }
      }
    }
  }
  return f;
}

Values Exponential(const Values& cumulants) {
  Values central = Series(cumulants, 1. / 2, 1. / 6);
  central[0] = 1;
  return central;
}

Values Logarithm(const Values& central) { return Series(central, -1. / 2, 1. / 3); }

Values Equilibrium(double density, const Vec3& u) {
  Values f;
  for (int i = 0; i < 27; ++i) {
    f[i] = density;
    for (int axis = 0; axis < 3; ++axis) {
      const double c = LatticeVelocity(i)[axis], second = 1. / 3 + u[axis] * u[axis];
      f[i] *= c == 0 ? 1 - second : (second + c * u[axis]) / 2;
    }
  }
  return f;
}

}  // namespace cumulo::oracle
