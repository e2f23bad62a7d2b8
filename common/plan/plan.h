#pragma once

#include <vector>

#include "common/plan/drivers.h"
#include "common/plan/lattice.h"
#include "common/plan/units.h"
#include "common/status.h"
#include "cumulo/v1/case.pb.h"
#include "cumulo/v1/summary.pb.h"

namespace cumulo {

// How a case is put on the lattice.
struct Plan {
  Lattice lattice;
  Drivers drivers;
  Units units;
  // They end exactly at the case's end time.
  int64_t steps = 0;
  // In lattice units.
  double viscosity = 0;
  double expected_speed = 0;
  // How long the inlets take to start; 0 starts them at once.
  double ramp_steps = 0;
  std::vector<v1::Warning> warnings;

  // The solver's Mach number at the expected speed.
  double mach() const;
};

// Checks a case (CheckCase), and chooses its grid and time step. Faults are CaseErrors.
absl::StatusOr<Plan> MakePlan(const v1::Case& spec, const GeometryHints& hints = {});

v1::Warning MakeWarning(const std::string& code, const std::string& message);

}  // namespace cumulo
