#pragma once

#include "worker/solver/instruments/instrument.h"

namespace cumulo {

// One for each group of particles. It moves them, writes their files and counts where they ended.
void AddParticleTrackers(const Rig& rig, InstrumentList& instruments);

}  // namespace cumulo
