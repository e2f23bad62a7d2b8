#pragma once

#include "worker/kernels/device.h"
#include "worker/process/computation.h"

namespace cumulo {

// Makes Simulations on a device, which must outlive them.
ComputationFactory SimulationFactory(Device& device);

}  // namespace cumulo
