#pragma once

#include <memory>
#include <string>

#include "worker/kernels/device.h"

namespace cumulo {

// `instruction_set` is "sse4", "avx2", "avx512", or empty for the best that this processor has.
std::unique_ptr<Device> OpenCpuDevice(const std::string& instruction_set);

}  // namespace cumulo
