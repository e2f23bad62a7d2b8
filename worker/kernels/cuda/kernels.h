#pragma once

#include <cuda_runtime_api.h>

#include "common/state_format.h"
#include "worker/kernels/lattice/bricks.h"

namespace cumulo {

struct Kernel;

// With its rim, a row is one warp.
inline constexpr BrickShape kCudaBrick = {30, 10};

// Two leave a thread 80 registers.
constexpr int SweepsPerMultiprocessor(const StateFormat& format, bool plain) {
  if (format.words == kBaseWords) return format.precision == Precision::kDouble ? 1 : 2;
  return format.words == kThirdOrderWords && format.precision == Precision::kMixed && plain ? 2 : 1;
}

// What a launch needs to know of the GPU.
struct CudaTarget {
  int multiprocessors = 0;
  bool can_start_early = false;
};

// Loads the kernels of a default case onto the current GPU, so that no first launch is slow.
cudaError_t LoadCudaKernels(CudaTarget& target);

cudaError_t LaunchCudaKernel(const Kernel& kernel, const CudaTarget& target, cudaStream_t stream);

}  // namespace cumulo
