#pragma once

#include <cuda_runtime_api.h>

#include <memory>
#include <string>

#include "worker/kernels/device.h"

namespace cumulo {

// Throws if a CUDA call failed. `action` completes "could not ...".
inline void CheckCuda(cudaError_t error, const char* action, const char* object = "") {
  if (error == cudaSuccess) return;
  cudaGetLastError();  // Otherwise the next launch would report it again.
  const std::string message =
      std::string("the GPU could not ") + action + object + ": " + cudaGetErrorString(error);
  if (error == cudaErrorMemoryAllocation) throw OutOfDeviceMemory(message);
  throw DeviceError(message);
}

template <auto kDestroy>
struct CudaDeleter {
  template <class T>
  void operator()(T* handle) const {
    kDestroy(handle);
  }
};

using Event = std::unique_ptr<CUevent_st, CudaDeleter<cudaEventDestroy>>;
using Stream = std::unique_ptr<CUstream_st, CudaDeleter<cudaStreamDestroy>>;

inline Event MakeEvent(unsigned flags) {
  cudaEvent_t event = nullptr;
  CheckCuda(cudaEventCreateWithFlags(&event, flags), "make an event");
  return Event(event);
}

inline Stream MakeStream() {
  cudaStream_t stream = nullptr;
  CheckCuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "make a stream");
  return Stream(stream);
}

}  // namespace cumulo
