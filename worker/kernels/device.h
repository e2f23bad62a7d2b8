#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>

namespace cumulo {

struct KernelTime {
  int64_t launches = 0;
  double seconds = 0;
};
using KernelTimes = std::map<std::string, KernelTime>;

// A fault of the device, or a device that is not there.
class DeviceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A processor that runs the kernels, for one job at a time.
class Device {
 public:
  virtual ~Device() = default;
  // "cpu" or "cuda".
  virtual std::string kind() const = 0;
  // Such as "cuda: NVIDIA H100" or "cpu: 16 threads, avx2".
  virtual std::string name() const = 0;
  // Totals since the device was opened. Safe to call from any thread.
  virtual KernelTimes kernel_times() const = 0;
};

// The number of GPUs that this build can use here.
int CountCudaDevices();

// Opens "auto", "cpu", "cuda" or "cuda:N", or throws DeviceError. `threads` limits the CPU threads
// of the whole process; 0 means all cores.
std::unique_ptr<Device> OpenDevice(const std::string& choice, int threads = 0);

}  // namespace cumulo
