#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>

#include "common/state_format.h"
#include "worker/kernels/lattice/bricks.h"

namespace cumulo {

struct Kernel;

struct KernelTime {
  int64_t launches = 0;
  double seconds = 0;
  int64_t bytes = 0;

  KernelTime& operator+=(const KernelTime& more) {
    launches += more.launches;
    seconds += more.seconds;
    bytes += more.bytes;
    return *this;
  }
};
using KernelTimes = std::map<std::string, KernelTime>;

// A fault of the device, or a device that is not there.
class DeviceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class OutOfDeviceMemory : public DeviceError {
 public:
  using DeviceError::DeviceError;
};

// A processor that runs kernels in the order given, for one job at a time. Launches may return
// before they are done. Faults are thrown as DeviceError.
class Device {
 public:
  // A series of launches, ready to be repeated at little cost.
  using Recording = std::function<void()>;

  // Copies results to the host without stopping the launches that follow.
  class Readback {
   public:
    virtual ~Readback() = default;
    virtual void Start(const void* from, size_t bytes) = 0;
    // The copy, which is valid until the next Start.
    virtual const std::byte* Wait() = 0;
  };

  virtual ~Device() = default;

  // "cpu" or "cuda".
  virtual std::string kind() const = 0;
  // Such as "cuda: NVIDIA H100" or "cpu: 16 threads, avx2".
  virtual std::string name() const = 0;
  // Totals since the device was opened. Safe to call from any thread.
  virtual KernelTimes kernel_times() const = 0;
  virtual size_t FreeBytes() const = 0;

  // The bricks that its sweep wants for a grid with this many cells along x and y.
  virtual BrickShape ChooseBricks(int width, int height) const = 0;
  // How many runs it can sweep at once.
  virtual int ConcurrentRuns(const StateFormat& format) const = 0;

  // The memory is zeroed.
  void* Allocate(size_t bytes);
  void Free(void* memory, size_t bytes) noexcept;
  // Safe to call from any thread.
  size_t held_bytes() const { return held_bytes_; }
  // The most that was held since it last held nothing.
  size_t peak_bytes() const { return peak_bytes_; }

  virtual void Clear(void* memory, size_t bytes) = 0;
  virtual void Upload(void* to, const void* from, size_t bytes) = 0;
  virtual void Download(void* to, const void* from, size_t bytes) = 0;
  virtual std::unique_ptr<Readback> MakeReadback(size_t capacity) = 0;

  virtual void Launch(const Kernel& kernel) = 0;
  // Notes the launches that `body` makes, without running them.
  virtual Recording Record(const std::function<void()>& body) = 0;
  // Waits for all launches, and brings the kernel times up to date.
  virtual void Finish() = 0;

 private:
  virtual void* Obtain(size_t bytes) = 0;
  virtual void Release(void* memory, size_t bytes) noexcept = 0;

  std::atomic<size_t> held_bytes_ = 0;
  size_t peak_bytes_ = 0;
};

// The number of GPUs that this build can use here.
int CountCudaDevices();

// Opens "auto", "cpu", "cpu:sse4", "cpu:avx2", "cpu:avx512", "cuda" or "cuda:N", or throws
// DeviceError. `threads` limits the CPU threads of the whole process; 0 means all cores.
std::unique_ptr<Device> OpenDevice(const std::string& choice, int threads = 0);

}  // namespace cumulo
