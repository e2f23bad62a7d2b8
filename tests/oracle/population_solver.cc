#include "tests/oracle/population_solver.h"

namespace cumulo {

using oracle::Density, oracle::Digits, oracle::Equilibrium, oracle::kStrides,
    oracle::LatticeVelocity, oracle::Matrix, oracle::Values, oracle::Velocity;

PopulationSolver::PopulationSolver(Int3 size, double viscosity, const oracle::Collision& collision)
    : size_(size),
      viscosity_(viscosity),
      collision_(collision),
      cells_(size[0] * size[1] * size[2], Equilibrium(1, {})),
      next_(cells_.size()) {}

void PopulationSolver::Set(Int3 cell, double density, Vec3 velocity) {
  cells_[Index(cell)] = Equilibrium(density, velocity);
}

void PopulationSolver::UpdateRates() {
  if (from_differences_ && steps_++ % 2 == 1) return;
  rates_.clear();
  for (int i = 0; i < std::ssize(cells_); ++i) {
    rates_.push_back(ShearRate({i % size_[0], i / size_[0] % size_[1], i / size_[0] / size_[1]}));
  }
}

void PopulationSolver::Step() {
  UpdateRates();
  for (int z = 0; z < size_[2]; ++z) {
    for (int y = 0; y < size_[1]; ++y) {
      for (int x = 0; x < size_[0]; ++x) {
        const Values collided = oracle::Collide(collision_, cells_[Index({x, y, z})],
                                                rates_[Index({x, y, z})], Advection({x, y, z}));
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

double PopulationSolver::ShearRate(const Int3& cell) const {
  double omega = 1 / (3 * viscosity_ + 0.5);
  if (!eddy_viscosity_) return omega;
  const Values k = oracle::MomentsAbout(cells_[Index(cell)], velocity(cell));
  const double mean = (k[2] + k[6] + k[18]) / 3;
  // The strain is the stress times the rate that is sought.
  for (int iteration = 0; iteration < (from_differences_ ? 1 : 12); ++iteration) {
    Matrix g;
    for (int i = 0; i < 3; ++i) {
      for (int j = 0; j < 3; ++j) {
        g[i][j] = from_differences_
                      ? (VelocityBeside(cell, j, 1)[i] - VelocityBeside(cell, j, -1)[i]) / 2
                      : -1.5 * omega * (k[kStrides[i] + kStrides[j]] - (i == j ? mean : 0)) / k[0];
      }
    }
    omega = 1 / (3 * (viscosity_ + eddy_viscosity_(g)) + 0.5);
  }
  return omega;
}

Vec3 PopulationSolver::Advection(const Int3& cell) const {
  Vec3 advection;
  for (int axis = 0; collision_.kind == oracle::Collision::kK17Advection && axis < 3; ++axis) {
    const double below = VelocityBeside(cell, axis, -1)[axis], own = velocity(cell)[axis],
                 above = VelocityBeside(cell, axis, 1)[axis];
    advection[axis] = (above - below) * (above - below) / 4 + own * (above - 2 * own + below);
  }
  return advection;
}

Vec3 PopulationSolver::VelocityBeside(Int3 cell, int axis, int step) const {
  cell[axis] += step;
  return velocity(cell);
}

size_t PopulationSolver::Index(Int3 cell) const {
  for (int axis = 0; axis < 3; ++axis) {
    if (cell[axis] < 0) cell[axis] += size_[axis];
    if (cell[axis] >= size_[axis]) cell[axis] -= size_[axis];
  }
  return cell[0] + size_[0] * (cell[1] + size_[1] * cell[2]);
}

}  // namespace cumulo
