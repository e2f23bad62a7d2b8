#pragma once

#include "worker/solver/instruments/instrument.h"

namespace cumulo {

// Puts each wall's y+ in the summary, from the last flow.
void AddWallUnits(const Rig& rig, InstrumentList& instruments);

}  // namespace cumulo
