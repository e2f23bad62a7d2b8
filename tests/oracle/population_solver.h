#pragma once

#include <array>
#include <vector>

#include "common/vec3.h"

namespace cumulo {

// The tests' reference: a plain, serial FP64 solver for a periodic box that stores all 27
// populations and collides them with the cumulant model K15. It shares no code with the engine.
// Everything is in lattice units, and the state is the one before collision.
class PopulationSolver {
 public:
  // Starts at rest, at density 1.
  PopulationSolver(Int3 size, double viscosity);

  // Puts a cell in equilibrium: all cumulants above the second are zero.
  void Set(Int3 cell, double density, Vec3 velocity);

  // Collides, then streams.
  void Step();

  double density(Int3 cell) const;
  Vec3 velocity(Int3 cell) const;
  // The mean of the product of the populations' speeds along some axes.
  double Moment(Int3 cell, const std::vector<int>& axes) const;

 private:
  using Populations = std::array<double, 27>;

  // Of a cell that is at most one period outside the box.
  size_t Index(Int3 cell) const;

  Int3 size_;
  double omega_;
  std::vector<Populations> cells_, next_;
};

}  // namespace cumulo
