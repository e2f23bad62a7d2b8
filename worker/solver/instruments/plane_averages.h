#pragma once

#include "worker/solver/instruments/instrument.h"

namespace cumulo {

// For `output.profiles`: means over time and over each layer of cells across an axis.
void AddPlaneAverages(const Rig& rig, InstrumentList& instruments);

}  // namespace cumulo
