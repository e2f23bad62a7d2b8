#pragma once

#include <cuda_runtime_api.h>

#include "worker/kernels/lattice/bricks.h"

namespace cumulo {

struct Kernel;

// With its rim, a row is one warp.
inline constexpr BrickShape kCudaBrick = {30, 10};
inline constexpr int kSweepsPerMultiprocessor = 2;

// What a launch needs to know of the GPU.
struct CudaTarget {
  int multiprocessors = 0;
  bool can_start_early = false;
};

// Loads every kernel onto the current GPU, so that no first launch is slow.
cudaError_t LoadCudaKernels(CudaTarget& target);

cudaError_t LaunchCudaKernel(const Kernel& kernel, const CudaTarget& target, cudaStream_t stream);

}  // namespace cumulo
