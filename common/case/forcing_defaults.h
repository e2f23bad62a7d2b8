#pragma once

#include <array>

#include "common/vec3.h"
#include "cumulo/v1/case.pb.h"

namespace cumulo {

// Fills in the defaults of a case's flow control, rotating frame and zones.
void SpellOutForcing(v1::Case& spec);

// A medium's three principal directions, as unit vectors.
std::array<Vec3, 3> PrincipalAxes(const v1::Porous& porous);

// The length of a street's polyline, in m.
double LengthOf(const v1::Traffic& traffic);

// The places for a vehicle on a street whose defaults are filled in.
double SitesOf(const v1::Traffic& traffic);

}  // namespace cumulo
