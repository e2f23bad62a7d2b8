#include "tests/oracle/population_solver.h"

#include <numeric>

namespace cumulo {
namespace {

// Entry a + 3 b + 9 c is the population with velocity (a - 1, b - 1, c - 1), or the central moment
// of order (a, b, c).
using Values = std::array<double, 27>;
using Matrix = std::array<std::array<double, 3>, 3>;

constexpr Int3 kStrides = {1, 3, 9};

Int3 Digits(int entry) { return {entry % 3, entry / 3 % 3, entry / 9}; }
Vec3 LatticeVelocity(int entry) { return Vec3::From(Digits(entry)) - Vec3{1, 1, 1}; }

double Density(const Values& f) { return std::accumulate(f.begin(), f.end(), 0.0); }

Vec3 Velocity(const Values& f) {
  Vec3 momentum;
  for (int i = 0; i < 27; ++i) momentum += f[i] * LatticeVelocity(i);
  return momentum / Density(f);
}

Matrix SecondCentralMoments(const Values& f, const Vec3& u) {
  Matrix k = {};
  for (int i = 0; i < 27; ++i) {
    const Vec3 relative = LatticeVelocity(i) - u;
    const std::array c = {relative.x, relative.y, relative.z};
    for (int a = 0; a < 3; ++a) {
      for (int b = 0; b < 3; ++b) k[a][b] += f[i] * c[a] * c[b];
    }
  }
  return k;
}

// The central moments of a distribution whose only cumulants above the first are `second`. They are
// a Gaussian's, so each follows from lower ones by Isserlis' theorem.
Values CentralMoments(double density, const Matrix& second) {
  Values k = {density};
  for (int entry = 1; entry < 27; ++entry) {
    Int3 order = Digits(entry);
    const int a = order[0] > 0 ? 0 : order[1] > 0 ? 1 : 2;
    --order[a];
    for (int b = 0; b < 3; ++b) {
      if (order[b] == 0) continue;
      k[entry] += order[b] * second[a][b] / density * k[entry - kStrides[a] - kStrides[b]];
    }
  }
  return k;
}

// Entry [i][n] is what the central moment of order n gives to the population with velocity i - 1.
Matrix InverseTransform(double u) {
  return {{{(u * u - u) / 2, u - 0.5, 0.5},  //
           {1 - u * u, -2 * u, -1},
           {(u * u + u) / 2, u + 0.5, 0.5}}};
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

// K15 (Geier et al. 2015): the shear stress relaxes at `omega`, and all else at 1. The terms in u^2
// restore Galilean invariance.
Values Collide(const Values& f, double omega) {
  const double density = Density(f);
  const Vec3 u = Velocity(f);
  const Matrix k = SecondCentralMoments(f, u);
  const double xx = k[0][0], yy = k[1][1], zz = k[2][2];

  // The density times du/dx, dv/dy and dw/dz.
  const double dx = -omega / 2 * (2 * xx - yy - zz) - (xx + yy + zz - density) / 2;
  const double dy = dx + 1.5 * omega * (xx - yy);
  const double dz = dx + 1.5 * omega * (xx - zz);
  const double gx = u.x * u.x * dx, gy = u.y * u.y * dy, gz = u.z * u.z * dz;

  const double xx_minus_yy = (1 - omega) * (xx - yy) - 3 * (1 - omega / 2) * (gx - gy);
  const double xx_minus_zz = (1 - omega) * (xx - zz) - 3 * (1 - omega / 2) * (gx - gz);
  const double trace = density - 1.5 * (gx + gy + gz);

  Matrix relaxed = k;
  for (auto& row : relaxed) {
    for (double& moment : row) moment *= 1 - omega;
  }
  relaxed[0][0] = (trace + xx_minus_yy + xx_minus_zz) / 3;
  relaxed[1][1] = relaxed[0][0] - xx_minus_yy;
  relaxed[2][2] = relaxed[0][0] - xx_minus_zz;
  return ToPopulations(CentralMoments(density, relaxed), u);
}

Values Equilibrium(double density, const Vec3& u) {
  Matrix second = {};
  for (int a = 0; a < 3; ++a) second[a][a] = density / 3;
  return ToPopulations(CentralMoments(density, second), u);
}

}  // namespace

PopulationSolver::PopulationSolver(Int3 size, double viscosity)
    : size_(size),
      omega_(1 / (3 * viscosity + 0.5)),
      cells_(size[0] * size[1] * size[2], Equilibrium(1, {})),
      next_(cells_.size()) {}

void PopulationSolver::Set(Int3 cell, double density, Vec3 velocity) {
  cells_[Index(cell)] = Equilibrium(density, velocity);
}

void PopulationSolver::Step() {
  for (int z = 0; z < size_[2]; ++z) {
    for (int y = 0; y < size_[1]; ++y) {
      for (int x = 0; x < size_[0]; ++x) {
        const Values collided = Collide(cells_[Index({x, y, z})], omega_);
        for (int i = 0; i < 27; ++i) {
          const auto [a, b, c] = Digits(i);
          next_[Index({x + a - 1, y + b - 1, z + c - 1})][i] = collided[i];
        }
      }
    }
  }
  cells_.swap(next_);
}

double PopulationSolver::density(Int3 cell) const { return Density(cells_[Index(cell)]); }

Vec3 PopulationSolver::velocity(Int3 cell) const { return Velocity(cells_[Index(cell)]); }

double PopulationSolver::Moment(Int3 cell, const std::vector<int>& axes) const {
  Values f = cells_[Index(cell)];
  for (int i = 0; i < 27; ++i) {
    for (const int axis : axes) f[i] *= LatticeVelocity(i)[axis];
  }
  return Density(f) / density(cell);
}

size_t PopulationSolver::Index(Int3 cell) const {
  for (int axis = 0; axis < 3; ++axis) {
    if (cell[axis] < 0) cell[axis] += size_[axis];
    if (cell[axis] >= size_[axis]) cell[axis] -= size_[axis];
  }
  return cell[0] + size_[0] * (cell[1] + size_[1] * cell[2]);
}

}  // namespace cumulo
