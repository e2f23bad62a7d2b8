#pragma once

#include "worker/solver/instruments/instrument.h"

namespace cumulo {

// For `output.fields`, `slices` and `boxes`: writes the flow from time to time, and at the end.
void AddFieldWriters(const Rig& rig, InstrumentList& instruments);

}  // namespace cumulo
