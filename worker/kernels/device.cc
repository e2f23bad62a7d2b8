#include "worker/kernels/device.h"

#include <tbb/global_control.h>

#include <charconv>
#include <optional>

#include "worker/kernels/cpu/cpu_device.h"
#include "worker/kernels/cuda/cuda_device.h"

namespace cumulo {

void* Device::Allocate(size_t bytes) {
  void* memory = Obtain(bytes);
  if (held_bytes_ == 0) peak_bytes_ = 0;
  peak_bytes_ = std::max(peak_bytes_, held_bytes_ += bytes);
  return memory;
}

void Device::Free(void* memory, size_t bytes) noexcept {
  Release(memory, bytes);
  held_bytes_ -= bytes;
}

std::unique_ptr<Device> OpenDevice(const std::string& choice, int threads) {
  static std::optional<tbb::global_control> thread_limit;
  thread_limit.reset();
  if (threads > 0) thread_limit.emplace(tbb::global_control::max_allowed_parallelism, threads);

  if (choice == "auto") return CountCudaDevices() > 0 ? OpenCudaDevice(0) : OpenCpuDevice("");
  const size_t colon = choice.find(':');
  const std::string kind = choice.substr(0, colon);
  const std::string detail = colon == std::string::npos ? "" : choice.substr(colon + 1);
  if (kind == "cpu") return OpenCpuDevice(detail);
  int index = 0;
  const char* end = detail.data() + detail.size();
  if (kind == "cuda" && std::from_chars(detail.data(), end, index).ptr == end) {
    return OpenCudaDevice(index);
  }
  throw DeviceError("there is no device `" + choice + "`; use auto, cpu, cuda or cuda:N");
}

}  // namespace cumulo
