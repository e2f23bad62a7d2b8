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
  // The shuffle tells the compiler that a warp never diverges over its items.
  const int64_t warp = blockIdx.x * (blockDim.x / 32) + __shfl_sync(~0U, threadIdx.x / 32, 0);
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
void Launch(const AnyKernel& kernel, int multiprocessors, cudaLaunchConfig_t config) {
  const auto divide_up = [](int64_t a, int64_t b) { return (a + b - 1) / b; };
  const int64_t items_a_warp =
      std::max<int64_t>(kernel.kGrain, divide_up(kernel.items, kMostWarps * multiprocessors));
  const int64_t warps = divide_up(kernel.items, items_a_warp);
  // A few warps finish soonest on a multiprocessor each.
  const int in_block = warps <= multiprocessors ? 1 : kWarpsInBlock;
  config.gridDim = divide_up(warps, in_block);
  config.blockDim = in_block * WarpLanes::kWidth;
  cudaLaunchKernelEx(&config, RunItems<AnyKernel>, kernel, items_a_warp);
}

void Launch(const Sweep& sweep, int /*multiprocessors*/, cudaLaunchConfig_t config) {
  config.gridDim = sweep.items;
  config.blockDim = BlockSweep::kThreads;
  config.dynamicSmemBytes = sweep.bricks.flat ? 0 : sizeof(BlockSweep::Shared);
  cudaLaunchKernelEx(&config, sweep.bricks.flat ? SweepPlanes : SweepRuns, sweep);
}

template <class... Kernels>
void LoadListKernels(const std::variant<Sweep, Kernels...>* /*kinds*/) {
  cudaFuncAttributes ignored;
  (cudaFuncGetAttributes(&ignored, RunItems<Kernels>), ...);
}

}  // namespace

cudaError_t LoadCudaKernels(CudaTarget& target) {
  LoadListKernels(static_cast<const Kernel*>(nullptr));
  cudaFuncSetAttribute(SweepRuns, cudaFuncAttributeMaxDynamicSharedMemorySize,
                       sizeof(BlockSweep::Shared));
  cudaFuncAttributes loaded = {};
  cudaFuncGetAttributes(&loaded, SweepPlanes);
  target.can_start_early = loaded.ptxVersion >= 90;
  return cudaGetLastError();
}

cudaError_t LaunchCudaKernel(const Kernel& kernel, const CudaTarget& target, cudaStream_t stream) {
  // A kernel that starts early hides its launch and its first loads behind the end of the one
  // before, which halves the time of a step on a small grid.
  cudaLaunchAttribute early = {cudaLaunchAttributeProgrammaticStreamSerialization};
  early.val.programmaticStreamSerializationAllowed = 1;
  kernel.Visit([&]<class AnyKernel>(const AnyKernel& chosen) {
    const bool starts_early = target.can_start_early && requires { AnyKernel::kStartsEarly; };
    Launch(chosen, target.multiprocessors,
           {.stream = stream, .attrs = &early, .numAttrs = starts_early});
  });
  return cudaGetLastError();
}

}  // namespace cumulo
