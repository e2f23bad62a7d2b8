#pragma once

#include "worker/solver/instruments/instrument.h"

namespace cumulo {

// For `output.surfaces`: pressure and shear on the triangles of bodies and walls.
void AddSurfaceWriters(const Rig& rig, InstrumentList& instruments);

}  // namespace cumulo
