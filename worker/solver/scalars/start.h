#pragma once

#include "worker/solver/nest.h"

namespace cumulo {

// Gives the scalars and the solids their values of step 0. The flow has its own already.
void StartScalars(Device& device, const Setup& setup, Nest& nest);

}  // namespace cumulo
