#pragma once

#include <span>

#include "common/status.h"
#include "common/vec3.h"
#include "cumulo/v1/case.pb.h"

namespace cumulo {

// Only a worker reads meshes. So until one has, a case with `wind_tunnel` is checked and planned
// around bodies of a made-up size.

// The rules for `wind_tunnel` itself.
absl::Status CheckWindTunnel(const v1::Case& spec);

// The case with its domain, ground, refinement and run time in the place of `wind_tunnel`.
// `each` has the bounds of each body. Faults are CaseErrors.
absl::StatusOr<v1::Case> SpellOutWindTunnel(v1::Case spec, std::span<const Bounds> each);

// One that holds any point and any time that a case may name.
absl::StatusOr<v1::Case> VastTunnel(const v1::Case& spec);

// One with about as many cells and steps as the real one.
absl::StatusOr<v1::Case> LikelyTunnel(const v1::Case& spec);

}  // namespace cumulo
