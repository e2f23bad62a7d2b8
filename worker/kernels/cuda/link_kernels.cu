#include "worker/kernels/cuda/launch.cuh"

namespace cumulo {

void Launch(const GatherLinks& gather, int multiprocessors, cudaLaunchConfig_t config) {
  WithPrecision<WarpLanes<float>>(gather.state.format, [&]<class Lanes>(Lanes) {
    LaunchItems<0, Lanes>(gather, multiprocessors, config);
  });
}

void Launch(const ApplyLinks& apply, int multiprocessors, cudaLaunchConfig_t config) {
  WithPrecision<WarpLanes<float>>(apply.state.format, [&]<class Lanes>(Lanes) {
    WithModel(apply.state.format, [&]<class Model>(Model) {
      LaunchItems<0, Lanes, Model>(apply, multiprocessors, config);
    });
  });
}

}  // namespace cumulo
