#include <algorithm>

#include "worker/kernels/cuda/cuda_sweep.cuh"
#include "worker/kernels/cuda/kernels.h"
#include "worker/kernels/kernel.h"

namespace cumulo {
namespace {

using Model = Cumulant;
using BlockSweep = CudaSweep<Model>;

constexpr int kWarpsInBlock = 4;
// Past this many warps for each multiprocessor, a warp takes more items instead.
constexpr int kMostWarps = 128;

template <class AnyKernel>
__global__ void __launch_bounds__(kWarpsInBlock* WarpLanes::kWidth)
    RunItems(const __grid_constant__ AnyKernel kernel, int64_t items_a_warp) {
  const int64_t warp = blockIdx.x * (blockDim.x / 32) + threadIdx.x / 32;
  const int64_t begin = warp * items_a_warp;
  if (begin >= kernel.items) return;
  kernel.template Run<Model, WarpLanes>(begin, min(begin + items_a_warp, kernel.items));
}

__global__ void __launch_bounds__(BlockSweep::kThreads, kSweepsPerMultiprocessor)
    SweepRuns(const __grid_constant__ Sweep sweep) {
  extern __shared__ float4 shared[];
  BlockSweep(sweep).SweepRun(*reinterpret_cast<BlockSweep::Shared*>(shared));
}

__global__ void __launch_bounds__(BlockSweep::kThreads)
    SweepPlanes(const __grid_constant__ Sweep sweep) {
  __shared__ BlockSweep::Mailbox mailbox;
  BlockSweep(sweep).SweepPlane(mailbox);
}

template <class AnyKernel>
void Launch(const AnyKernel& kernel, int multiprocessors, cudaStream_t stream) {
  const auto divide_up = [](int64_t a, int64_t b) { return (a + b - 1) / b; };
  const int64_t items_a_warp =
      std::max<int64_t>(kernel.kGrain, divide_up(kernel.items, kMostWarps * multiprocessors));
  const int64_t warps = divide_up(kernel.items, items_a_warp);
  // A few warps finish soonest on a multiprocessor each.
  const int in_block = warps <= multiprocessors ? 1 : kWarpsInBlock;
  RunItems<<<divide_up(warps, in_block), 32 * in_block, 0, stream>>>(kernel, items_a_warp);
}

void Launch(const Sweep& sweep, int /*multiprocessors*/, cudaStream_t stream) {
  if (sweep.bricks.flat) {
    SweepPlanes<<<sweep.items, BlockSweep::kThreads, 0, stream>>>(sweep);
  } else {
    SweepRuns<<<sweep.items, BlockSweep::kThreads, sizeof(BlockSweep::Shared), stream>>>(sweep);
  }
}

template <class... Kernels>
void Load(const std::variant<Sweep, Kernels...>* /*kinds*/) {
  cudaFuncAttributes ignored;
  (cudaFuncGetAttributes(&ignored, RunItems<Kernels>), ...);
  cudaFuncGetAttributes(&ignored, SweepPlanes);
  cudaFuncSetAttribute(SweepRuns, cudaFuncAttributeMaxDynamicSharedMemorySize,
                       sizeof(BlockSweep::Shared));
}

}  // namespace

cudaError_t LoadCudaKernels() {
  Load(static_cast<const Kernel*>(nullptr));
  return cudaGetLastError();
}

cudaError_t LaunchCudaKernel(const Kernel& kernel, int multiprocessors, cudaStream_t stream) {
  kernel.Visit([&](const auto& chosen) { Launch(chosen, multiprocessors, stream); });
  return cudaGetLastError();
}

}  // namespace cumulo
