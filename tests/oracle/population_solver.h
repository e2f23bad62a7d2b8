#pragma once

#include <functional>
#include <vector>

#include "tests/oracle/collisions.h"

namespace cumulo {

// The tests' reference: a plain, serial FP64 solver for a periodic box that stores all 27
// populations. It shares no code with the engine. Everything is in lattice units, and the state is
// the one before collision.
class PopulationSolver {
 public:
  // Of a velocity gradient, whose entry [i][j] is the derivative of component i along axis j.
  using EddyViscosity = std::function<double(const oracle::Matrix&)>;

  // Starts at rest, at density 1.
  PopulationSolver(Int3 size, double viscosity, const oracle::Collision& collision = {});

  // The model gets the gradient from central differences, or else the strain from the cell's
  // stress.
  void SetEddyViscosity(EddyViscosity model, bool from_differences) {
    eddy_viscosity_ = std::move(model);
    from_differences_ = from_differences;
  }

  // Puts a cell in equilibrium: all cumulants above the second are zero.
  void Set(Int3 cell, double density, Vec3 velocity);

  // Collides, then streams.
  void Step();

  double density(Int3 cell) const;
  Vec3 velocity(Int3 cell) const;
  // The mean of the product of the populations' speeds along some axes.
  double Moment(Int3 cell, const std::vector<int>& axes) const;

 private:
  double ShearRate(const Int3& cell) const;
  // Those from differences last two steps.
  void UpdateRates();
  Vec3 Advection(const Int3& cell) const;
  Vec3 VelocityBeside(Int3 cell, int axis, int step) const;
  // Of a cell that is at most one period outside the box.
  size_t Index(Int3 cell) const;

  Int3 size_;
  double viscosity_;
  oracle::Collision collision_;
  EddyViscosity eddy_viscosity_;
  bool from_differences_ = false;
  int steps_ = 0;
  std::vector<oracle::Values> cells_, next_;
  std::vector<double> rates_;
};

}  // namespace cumulo
