#pragma once

#include "worker/solver/instruments/instrument.h"

namespace cumulo {

// For `output.lines` and `output.planes`: the last flow at many points, its mean and its rms.
void AddPointMeans(const Rig& rig, InstrumentList& instruments);

}  // namespace cumulo
