#pragma once

#include "cumulo/v1/case.pb.h"

namespace cumulo {

// A group with the defaults that need no time step.
v1::ParticleGroup WithDefaults(v1::ParticleGroup group, const v1::Case& spec);

inline bool MayBounce(const v1::ParticleGroup& group) {
  return group.walls() == v1::ParticleGroup::WALLS_BOUNCE || !group.except_on().empty();
}

// These are for a group with its defaults, and may be too many for an int: the particles that it
// releases before a time, in s, and in all.
double CountBefore(const v1::ParticleGroup& group, double time);
double CountOf(const v1::ParticleGroup& group);

}  // namespace cumulo
