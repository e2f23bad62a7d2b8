#pragma once

#include "worker/solver/instruments/instrument.h"

namespace cumulo {

// For `time.stop_when_steady`: tells when a flow has stopped changing, from its velocity in cells
// scattered evenly through it.
void AddSteadiness(const Rig& rig, InstrumentList& instruments);

}  // namespace cumulo
