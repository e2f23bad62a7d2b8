// The CUDA back end of a build without nvcc.

#include "worker/kernels/cuda/cuda_device.h"

namespace cumulo {

int CountCudaDevices() { return 0; }

std::unique_ptr<Device> OpenCudaDevice(int /*index*/) {
  throw DeviceError(
      "this build has no CUDA support; use the device `cpu`, or install the CUDA toolkit and "
      "build again");
}

}  // namespace cumulo
