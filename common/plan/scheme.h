#pragma once

#include "common/state_format.h"
#include "cumulo/v1/case.pb.h"

// What follows from a checked case's `solver`.

namespace cumulo {

// With every default filled in but the Mach number. `cell_reynolds` is the expected speed times the
// cell size over the viscosity.
v1::Solver ResolveSolver(v1::Solver solver, double cell_reynolds);

// Whether cells at this Reynolds number miss eddies that matter.
bool NeedsEddyModel(double cell_reynolds);

StateFormat FormatOf(const v1::Solver& solver);

// The highest lattice viscosity at which the collision is at its best.
double MostViscosity(const v1::Solver& solver);

// Whether a resolved solver is K15 in single precision, with nothing added.
bool IsUsual(const v1::Solver& solver);

// Whether a resolved solver keeps these beside the state, from differences of the velocity.
bool KeepsEddyViscosity(const v1::Solver& solver);
bool KeepsAdvection(const v1::Solver& solver);

}  // namespace cumulo
