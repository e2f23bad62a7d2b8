#pragma once

#include "common/plan/plan.h"
#include "worker/geometry/scene.h"

namespace cumulo {

struct Axes {
  Vec3 drag, lift;
};

// Perpendicular unit vectors. One that the case leaves out turns with the other.
Axes ForceAxes(const v1::Case& spec);

// The case with every default spelt out. It runs exactly as the case itself does.
v1::Case Resolve(v1::Case spec, const Plan& plan, const Outline& outline);

}  // namespace cumulo
