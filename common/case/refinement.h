#pragma once

#include <span>

#include "common/status.h"
#include "common/vec3.h"
#include "cumulo/v1/case.pb.h"

namespace cumulo {

// The rules for `refinement`, in a case whose domain and bodies are checked.
absl::Status CheckRefinement(const v1::Case& spec);

// These leave `auto` out of account.
int FinestLevel(const v1::Case& spec);
double FinestCellSize(const v1::Case& spec);
// As far as boxes tell.
double CellSizeAt(const v1::Case& spec, const Vec3& point);

bool HasAutoRefinement(const v1::Case& spec);

// How wide a body with these bounds is to a flow along a unit vector: the side of a square with
// the area of their shadow.
double WidthAcross(const Bounds& body, const Vec3& flow, int dimensions);

// Puts regions in the place of `auto`. `bodies` are their bounds, and `flow` is a unit vector.
absl::Status SpellOutRefinement(v1::Case& spec, std::span<const Bounds> bodies, const Vec3& flow);

}  // namespace cumulo
