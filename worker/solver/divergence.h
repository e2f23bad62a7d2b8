#pragma once

#include "worker/solver/setup.h"

namespace cumulo {

// Whether a squared lattice speed can belong to a stable flow. NaN cannot.
inline bool IsSound(float speed_squared) { return speed_squared < kSoundSpeed * kSoundSpeed; }

// The OutOfRange error of a flow that was found broken at a step.
absl::Status Diverged(const Setup& setup, int64_t step, const Vec3& point);

}  // namespace cumulo
