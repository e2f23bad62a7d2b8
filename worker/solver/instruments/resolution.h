#pragma once

#include "worker/solver/instruments/instrument.h"

namespace cumulo {

// Warns if the last flow changes too sharply from cell to cell, and says where it does most.
void AddResolution(const Rig& rig, InstrumentList& instruments);

}  // namespace cumulo
