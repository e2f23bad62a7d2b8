#pragma once

#include <algorithm>

#include "worker/kernels/boundary/apply.h"
#include "worker/kernels/boundary/gather.h"
#include "worker/kernels/cuda/warp_lanes.cuh"

namespace cumulo {

// These have many instances, and so files of their own. With no items they only load the kernel.
void Launch(const Sweep& sweep, int multiprocessors, cudaLaunchConfig_t config);
void Launch(const SweepScalar& sweep, int multiprocessors, cudaLaunchConfig_t config);
void Launch(const GatherLinks& gather, int multiprocessors, cudaLaunchConfig_t config);
void Launch(const ApplyLinks& apply, int multiprocessors, cudaLaunchConfig_t config);

inline constexpr int kWarpsInBlock = 4;

// Runs a kernel's Run<Choices...>.
template <int kLeastBlocks, class AnyKernel, class... Choices>
__global__ void __launch_bounds__(kWarpsInBlock* kWarp, kLeastBlocks)
    RunItems(const __grid_constant__ AnyKernel kernel, int64_t items_a_warp) {
  // The shuffle tells the compiler that a warp never diverges over its items.
  const int64_t warp = blockIdx.x * (blockDim.x / 32) + __shfl_sync(~0U, threadIdx.x / 32, 0);
  const int64_t begin = warp * items_a_warp;
  if (begin >= kernel.items) return;
  kernel.template Run<Choices...>(begin, min(begin + items_a_warp, kernel.items));
}

template <class... Arguments>
void LaunchOrLoad(const cudaLaunchConfig_t& config, void (*function)(Arguments...),
                  const Arguments&... arguments) {
  cudaFuncAttributes ignored;
  if (config.gridDim.x == 0) {
    cudaFuncGetAttributes(&ignored, function);
  } else {
    cudaLaunchKernelEx(&config, function, arguments...);
  }
}

// kLeastBlocks on a multiprocessor limits the registers.
template <int kLeastBlocks, class... Choices, class AnyKernel>
void LaunchItems(const AnyKernel& kernel, int multiprocessors, cudaLaunchConfig_t config) {
  // Past this many warps for each multiprocessor, a warp takes more items instead.
  constexpr int kMostWarps = 128;
  const auto divide_up = [](int64_t a, int64_t b) { return (a + b - 1) / b; };
  const int64_t items_a_warp =
      std::max<int64_t>(kernel.kGrain, divide_up(kernel.items, kMostWarps * multiprocessors));
  const int64_t warps = divide_up(kernel.items, items_a_warp);
  // A few warps finish soonest on a multiprocessor each.
  const int in_block = warps <= multiprocessors ? 1 : kWarpsInBlock;
  config.gridDim = divide_up(warps, in_block);
  config.blockDim = in_block * kWarp;
  LaunchOrLoad(config, RunItems<kLeastBlocks, AnyKernel, Choices...>, kernel, items_a_warp);
}

}  // namespace cumulo
