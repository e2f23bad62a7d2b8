#include "worker/kernels/cuda/cuda_sweep.cuh"
#include "worker/kernels/cuda/launch.cuh"

namespace cumulo {
namespace {

template <class Kind>
__global__ void __launch_bounds__(CudaSweep<Kind>::kThreads,
                                  SweepsPerMultiprocessor(Kind::kFormat, Kind::kPlain))
    SweepRuns(const __grid_constant__ Sweep sweep) {
  extern __shared__ float4 shared[];
  CudaSweep<Kind>(sweep).SweepRun(*reinterpret_cast<typename CudaSweep<Kind>::Shared*>(shared));
}

template <class Kind>
__global__ void __launch_bounds__(CudaSweep<Kind>::kThreads)
    SweepPlanes(const __grid_constant__ Sweep sweep) {
  __shared__ typename CudaSweep<Kind>::Mailbox mailbox;
  CudaSweep<Kind>(sweep).SweepPlane(mailbox);
}

template <class Kind>
void LaunchKind(const Sweep& sweep, cudaLaunchConfig_t config) {
  config.gridDim = sweep.items;
  config.blockDim = CudaSweep<Kind>::kThreads;
  if (sweep.bricks.flat) return LaunchOrLoad(config, SweepPlanes<Kind>, sweep);
  const auto function =
      sweep.relaxation.plain() ? SweepRuns<typename Kind::Plain> : SweepRuns<Kind>;
  config.dynamicSmemBytes = sizeof(typename CudaSweep<Kind>::Shared);
  cudaFuncSetAttribute(function, cudaFuncAttributeMaxDynamicSharedMemorySize,
                       config.dynamicSmemBytes);
  LaunchOrLoad(config, function, sweep);
}

}  // namespace

void Launch(const Sweep& sweep, int /*multiprocessors*/, cudaLaunchConfig_t config) {
  WithSweepKind(sweep.in.format, [&]<class Kind>(Kind) { LaunchKind<Kind>(sweep, config); });
}

void Launch(const SweepScalar& sweep, int /*multiprocessors*/, cudaLaunchConfig_t config) {
  if (sweep.in.is(Precision::kDouble)) return LaunchKind<ScalarKind<double, false>>(sweep, config);
  if (sweep.in.is(Precision::kSingle) && sweep.in.format.words == kBaseWords) {
    return LaunchKind<ScalarKind<float, true>>(sweep, config);
  }
  LaunchKind<ScalarKind<float, false>>(sweep, config);
}

}  // namespace cumulo
