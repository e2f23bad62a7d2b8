#pragma once

#include <vector>

#include "common/plan/drivers.h"
#include "common/plan/lattice.h"
#include "common/plan/units.h"
#include "common/state_format.h"
#include "common/status.h"
#include "cumulo/v1/case.pb.h"
#include "cumulo/v1/summary.pb.h"

namespace cumulo {

// The choices of a plan that a run keeps when it goes on from a checkpoint, to any end time.
struct Timing {
  // This many steps take exactly this long.
  double seconds = 0;
  int64_t steps = 0;
  // In lattice units.
  double expected_speed = 0;
  // How long the inlets take to start; 0 starts them at once.
  double ramp_steps = 0;
};

// How a case is put on the lattice.
struct Plan {
  Lattice lattice;
  Drivers drivers;
  Units units;
  Timing timing;
  // They end exactly at the case's end time or, with a kept timing, just past it.
  int64_t steps = 0;
  // In lattice units.
  double viscosity = 0;
  // With every default filled in.
  v1::Solver solver;
  StateFormat format;
  // In the case's order.
  std::vector<ScalarUnits> scalars;
  // At least, on the finer levels: the cells, and their updates in a step of the coarsest.
  double finer_cells = 0;
  double finer_updates = 0;
  // Of all field files together.
  double output_bytes = 0;
  std::vector<v1::Warning> warnings;

  // The solver's Mach number at the expected speed.
  double mach() const;
  // In seconds.
  double TimeOf(int64_t step) const {
    return static_cast<double>(step) / static_cast<double>(timing.steps) * timing.seconds;
  }
};

// Checks a case (CheckCase), and chooses its grid and time step. Faults are CaseErrors.
absl::StatusOr<Plan> MakePlan(const v1::Case& given, const GeometryHints& hints = {},
                              const std::optional<Timing>& kept = {});

// The same plan on the lattice of any level. Each level halves the cell and the step.
Plan PlanOfLevel(const v1::Case& spec, Plan coarsest, const Lattice& lattice);

v1::Warning MakeWarning(const std::string& code, const std::string& message);

}  // namespace cumulo
