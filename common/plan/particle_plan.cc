#include "common/plan/particle_plan.h"

#include <absl/strings/str_format.h>
#include <bit>

#include "common/case/particle_groups.h"
#include "common/case/refinement.h"
#include "common/limits.h"

namespace cumulo {
namespace {

// In the finest cells, at the expected speed. What the grid resolves changes little in that time.
constexpr double kCellsAMove = 0.5;
// Where viscosity sets the time step, the flow changes faster than it moves.
constexpr double kMostUsualSteps = 32;

}  // namespace

double CountParticles(const v1::Case& spec) {
  double count = 0;
  for (const v1::ParticleGroup& group : spec.particles())
    count += CountOf(WithDefaults(group, spec));
  return count;
}

absl::Status CheckParticleCount(const v1::Case& spec) {
  const double count = CountParticles(spec);
  if (count <= kMostParticles) return absl::OkStatus();
  return CaseError("particles", absl::StrFormat("they come to %.3g over the run, past the limit of "
                                                "%g; lower a count or a rate, or give a stop",
                                                count, 1. * kMostParticles));
}

double ParticleBytes(const v1::Case& spec) {
  const double count = CountParticles(spec);
  return kParticleBytes * (count + std::min<double>(count, kParticlesInPart));
}

void ResolveParticles(v1::Case& spec, const Plan& plan) {
  const double steps = std::ldexp(kCellsAMove / plan.timing.expected_speed, -FinestLevel(spec));
  for (v1::ParticleGroup& group : *spec.mutable_particles()) {
    group = WithDefaults(group, spec);
    if (group.has_every_steps()) continue;
    // With powers of two, the same few recordings of the steps between serve again and again.
    group.set_every_steps(
        std::bit_floor(static_cast<unsigned>(std::clamp(steps, 1., kMostUsualSteps))));
  }
}

}  // namespace cumulo
