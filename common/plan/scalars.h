#pragma once

#include <functional>
#include <vector>

#include "common/plan/lattice.h"

namespace cumulo {

struct GeometryHints;

// The lattice holds (value - offset) / scale, which is of the order of one.
struct ScalarUnits {
  double offset = 0;
  double scale = 1;

  double ToLattice(double value) const { return (value - offset) / scale; }
  double FromLattice(double number) const { return offset + scale * number; }
};

// What a case gives a scalar, in its own unit.
struct ScalarInput {
  void Include(double value) {
    if (!std::isfinite(value)) return;
    low = std::min(low, value);
    high = std::max(high, value);
  }

  // Of the values at the start and on the surfaces.
  double low = kEndless, high = -kEndless;
  // Through all surfaces each second, without its sign.
  double flux = 0;
};

// About how large a scalar gets, in its own unit.
struct ScalarSize {
  // For a run of this length.
  ScalarUnits UnitsFor(double seconds) const;

  // Of the values given, and of most of the fluid at the start.
  double low, high, usual;
  // How quickly its sources and fluxes would change its mean, without their signs, each second.
  double rise;
  // Whether any wall holds a value.
  bool held;
};

// Samples a case whose defaults are filled in.
std::vector<ScalarSize> SizeScalars(const v1::Case& spec, const Lattice& lattice,
                                    const GeometryHints& hints);

// What buoyancy does, in SI units.
struct Updraught {
  // That of plumes, or of fluid that rises without end through periodic faces.
  double speed = 0;
  // The pressure that bears the fluid's uneven weight, over the density.
  double head = 0;
};

// `inflow` is in m^3/s; it is infinite if an open boundary airs the domain with no inlet.
// `steady_speed` gives the speed that an acceleration reaches against the walls.
Updraught FindUpdraught(const v1::Case& spec, const Lattice& lattice,
                        const std::vector<ScalarSize>& sizes, double volume, double inflow,
                        const std::function<double(double)>& steady_speed);

// The highest of the scalars', in m^2/s.
double HighestDiffusivity(const v1::Case& spec);

}  // namespace cumulo
