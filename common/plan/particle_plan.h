#pragma once

#include "common/plan/plan.h"

namespace cumulo {

// What a particle takes on a device, in a file of a series, and at most in the table, where the
// name of its surface comes on top.
inline constexpr int kParticleBytes = 64;
inline constexpr int kParticleFileBytes = 53;
inline constexpr int kParticleRowBytes = 200;
// The most that cross the bus at once.
inline constexpr int kParticlesInPart = 1 << 20;

// In a fluid at rest, which could do with one step. A series has at most a file a step.
inline constexpr int64_t kFewestParticleSteps = 1200;

// These are for a checked case. All that it releases.
double CountParticles(const v1::Case& spec);
// Refuses too many.
absl::Status CheckParticleCount(const v1::Case& spec);
// What they take on a device, without the tables of the walls.
double ParticleBytes(const v1::Case& spec);

// Fills in all the defaults of its particles. `plan` is that of the coarsest level.
void ResolveParticles(v1::Case& spec, const Plan& plan);

}  // namespace cumulo
