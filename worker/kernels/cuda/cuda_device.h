#pragma once

#include <memory>

#include "worker/kernels/device.h"

namespace cumulo {

std::unique_ptr<Device> OpenCudaDevice(int index);

}  // namespace cumulo
