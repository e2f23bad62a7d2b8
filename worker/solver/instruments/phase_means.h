#pragma once

#include "worker/solver/instruments/cell_list.h"
#include "worker/solver/instruments/instrument.h"

namespace cumulo {

// For `output.means.phases`. It samples the step nearest to each instant, so that no phase is
// smeared over a part of the period.
std::unique_ptr<Instrument> MakePhaseMeans(const Rig& rig, std::shared_ptr<const CellLists> lists);

}  // namespace cumulo
