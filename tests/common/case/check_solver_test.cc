#include "tests/common/case/cases.h"

namespace cumulo {
namespace {

TEST(CheckSolver, RefusesWhatTheModelWouldIgnore) {
  const std::pair<const char*, const char*> faults[] = {
      {"{limiter: 0}", "needs solver.collision: cumulant4"},
      {"{collision: cumulant4, limiter: -1}", "must be from 0"},
      {"{collision: bgk, bulk_viscosity_factor: 2}", "cannot be set for bgk"},
      {"{bulk_viscosity_factor: 0.5}", "must be from 1 to 20"},
      {"{collision: trt, single_rate: true}", "needs solver.collision: cumulant"},
      {"{rates: [1, 1, 1, 1]}", "needs solver.collision: mrt"},
      {"{collision: mrt, rates: [1, 1]}", "needs four numbers"},
      {"{collision: mrt, rates: [1, 1, 2, 1]}", "solver.rates[2]"},
      {"{turbulence: auto, turbulence_constant: 0.1}", "to name a model"}};
  for (const auto& [solver, fault] : faults) {
    EXPECT_THAT(ChannelWith({std::string("solver=") + solver}), FailsWith(fault));
  }
}

}  // namespace
}  // namespace cumulo
