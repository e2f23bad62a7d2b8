#pragma once

#include "worker/solver/instruments/instrument.h"

namespace cumulo {

// For `output.means`: each cell's statistics over the averaging window, in mean.vti and phases.pvd.
void AddMeanFields(const Rig& rig, InstrumentList& instruments);

}  // namespace cumulo
