#pragma once

#include "common/plan/drivers.h"
#include "worker/grid/layout.h"

namespace cumulo {

// A link's share of its surface, in m^2. The shares add up to the area at any orientation.
inline double AreaOf(const Lattice& lattice, const CutLink& link) {
  const double across = std::abs(Dot(*link.normal, Vec3::From(StepOf(link.direction))));
  return 6 * Weight(link.direction) * across * lattice.cell_volume() / lattice.cell_size;
}

// By patch, each face and opening, with the area that fluid touches: 0 if none does, and for any
// other patch.
std::vector<Port> FindPorts(const Layout& layout, const std::vector<Surface>& surfaces);

// The fastest point of any body's wall, in m/s. It refuses a wall that cannot move as it is asked
// to.
absl::StatusOr<double> FindSurfaceSpeed(const v1::Case& spec, const Layout& layout,
                                        const std::vector<Surface>& surfaces);

}  // namespace cumulo
