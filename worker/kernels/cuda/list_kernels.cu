#include "worker/kernels/cuda/launch.cuh"
#include "worker/kernels/kernel.h"

namespace cumulo {
namespace {

template <class AnyKernel>
void Launch(const AnyKernel& kernel, int multiprocessors, cudaLaunchConfig_t config) {
  LaunchItems<0, WarpLanes<float>>(kernel, multiprocessors, config);
}
void Launch(const BounceWalls& bounce, int multiprocessors, cudaLaunchConfig_t config) {
  LaunchItems<4, WarpLanes<float>>(bounce, multiprocessors, config);
}
using cumulo::Launch;

template <class... Kernels>
void LoadEach(const std::variant<Kernels...>* /*kinds*/) {
  const auto load = [](auto kernel) {
    kernel.items = 0;
    Launch(kernel, 1, {});
  };
  (load(Kernels{}), ...);
}

}  // namespace

cudaError_t LoadCudaKernels(CudaTarget& target) {
  LoadEach(static_cast<const Kernel*>(nullptr));
  cudaFuncAttributes loaded = {};
  cudaFuncGetAttributes(&loaded, RunItems<0, SetClock, WarpLanes<float>>);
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
