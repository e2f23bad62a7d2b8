#pragma once

#include "common/status.h"
#include "common/vec3.h"
#include "cumulo/v1/case.pb.h"

namespace cumulo {

// Spells out the surroundings of a checked case: the faces, initial flow and reference values that
// its wind sets, the inlets and outlets among its far fields, the axes of its turning walls, and
// the defaults of its forcing. A second call changes nothing.
absl::StatusOr<v1::Case> SpellOutSurroundings(v1::Case spec);

// The unit vector along which a wind blows.
Vec3 WindDirection(const v1::Wind& wind, int dimensions);

}  // namespace cumulo
