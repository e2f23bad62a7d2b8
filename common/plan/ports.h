#pragma once

#include <string>

#include "common/case/modulation.h"
#include "common/plan/lattice.h"

namespace cumulo {

// A flat boundary: a face, or a vessel's opening.
struct Port {
  v1::Boundary boundary;
  std::string field;
  Vec3 center;
  // Out of the fluid.
  Vec3 normal;
  // Where it is wet, in m^2.
  double area = 0;
  // -1 for an opening.
  int face = -1;
};

// What a modulation does over a run.
struct Swing {
  double low = 1, high = 1, mean = 1;
  // The rms of its rate of change over its rms about the mean, in 1/s: the frequency of a sine.
  double rate = 0;

  double peak() const { return std::max(-low, high); }
};

absl::StatusOr<Swing> SwingOf(const v1::Case& spec, const v1::Boundary& boundary,
                              const std::string& field);

// An inlet's profile, with its default filled in.
v1::Inlet::Profile ProfileOf(const v1::Case& spec, const Port& port);

// The diameter of a round port of this area; in 2D, its width.
double WidthOf(double area, int dimensions);

// In m^2/s.
double KinematicViscosity(const v1::Fluid& fluid);

}  // namespace cumulo
