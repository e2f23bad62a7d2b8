#include "worker/kernels/cuda/cuda_device.h"

#include <nvtx3/nvToolsExt.h>

#include <map>
#include <optional>

#include "worker/kernels/cuda/handles.h"
#include "worker/kernels/cuda/kernels.h"
#include "worker/kernels/cuda/sampled_timers.h"
#include "worker/kernels/kernel.h"

namespace cumulo {
namespace {

class CudaReadback : public Device::Readback {
 public:
  CudaReadback(size_t capacity, cudaStream_t stream) : stream_(stream) {
    void* memory = nullptr;
    CheckCuda(cudaMallocHost(&memory, capacity), "pin host memory");
    copy_.reset(static_cast<std::byte*>(memory));
  }

  void Start(const void* from, size_t bytes) override {
    CheckCuda(cudaMemcpyAsync(copy_.get(), from, bytes, cudaMemcpyDeviceToHost, stream_), "copy");
    CheckCuda(cudaEventRecord(copied_.get(), stream_), "copy");
  }
  const std::byte* Wait() override {
    CheckCuda(cudaEventSynchronize(copied_.get()), "finish its steps");
    return copy_.get();
  }

 private:
  cudaStream_t stream_;
  std::unique_ptr<std::byte, CudaDeleter<cudaFreeHost>> copy_;
  Event copied_ = MakeEvent(cudaEventDisableTiming | cudaEventBlockingSync);
};

class CudaDevice : public Device {
 public:
  explicit CudaDevice(int index) : index_(index) {
    CheckCuda(cudaGetDeviceProperties(&properties_, index), "describe itself");
    target_.multiprocessors = properties_.multiProcessorCount;
    CheckCuda(LoadCudaKernels(target_), "load its kernels");
  }

  std::string kind() const override { return "cuda"; }
  std::string name() const override { return std::string("cuda: ") + properties_.name; }
  KernelTimes kernel_times() const override { return timers_.totals(); }
  size_t FreeBytes() const override {
    Select();
    size_t free = 0;
    size_t total = 0;
    CheckCuda(cudaMemGetInfo(&free, &total), "tell its free memory");
    return free;
  }

  BrickShape ChooseBricks(int /*width*/, int /*height*/) const override { return kCudaBrick; }
  int ConcurrentRuns(const StateFormat& format) const override {
    return SweepsPerMultiprocessor(format, /*plain=*/true) * target_.multiprocessors;
  }

  void* Obtain(size_t bytes) override {
    Select();
    void* memory = nullptr;
    CheckCuda(cudaMalloc(&memory, bytes), "allocate memory");
    Clear(memory, bytes);
    return memory;
  }
  void Release(void* memory, size_t /*bytes*/) noexcept override { cudaFree(memory); }
  void Clear(void* memory, size_t bytes) override {
    CheckCuda(cudaMemsetAsync(memory, 0, bytes, stream_.get()), "clear memory");
  }
  void Upload(void* to, const void* from, size_t bytes) override { Copy(to, from, bytes); }
  void Download(void* to, const void* from, size_t bytes) override { Copy(to, from, bytes); }
  std::unique_ptr<Readback> MakeReadback(size_t capacity) override {
    return std::make_unique<CudaReadback>(capacity, stream_.get());
  }

  void Launch(const Kernel& kernel) override {
    if (recorded_launches_) (*recorded_launches_)[kernel.name()] += {1, 0, kernel.bytes()};
    const bool timed = !recorded_launches_ && timers_.CountAndChoose(kernel.name(), kernel.bytes());
    if (timed) timers_.Start(kernel.name(), stream_.get());
    nvtxRangePushA(kernel.name());
    const cudaError_t error = LaunchCudaKernel(kernel, target_, stream_.get());
    nvtxRangePop();
    CheckCuda(error, "launch ", kernel.name());
    if (timed) timers_.Stop(stream_.get());
  }

  Recording Record(const std::function<void()>& body) override {
    CheckCuda(cudaStreamBeginCapture(stream_.get(), cudaStreamCaptureModeThreadLocal), "record");
    recorded_launches_.emplace();
    body();
    auto launches = *std::exchange(recorded_launches_, std::nullopt);
    cudaGraph_t captured = nullptr;
    CheckCuda(cudaStreamEndCapture(stream_.get(), &captured), "record");
    const std::unique_ptr<CUgraph_st, CudaDeleter<cudaGraphDestroy>> owner(captured);
    cudaGraphExec_t ready = nullptr;
    CheckCuda(cudaGraphInstantiate(&ready, captured, 0), "prepare a graph");
    return [this, launches = std::move(launches),
            graph = std::shared_ptr<CUgraphExec_st>(ready, cudaGraphExecDestroy)] {
      CheckCuda(cudaGraphLaunch(graph.get(), stream_.get()), "replay its steps");
      for (const auto& [kernel, work] : launches) timers_.Count(kernel, work);
    };
  }

  void Finish() override {
    CheckCuda(cudaStreamSynchronize(stream_.get()), "finish its work");
    timers_.Settle();
  }

 private:
  // CUDA keeps the current device for each thread, and a job may run on any.
  void Select() const { CheckCuda(cudaSetDevice(index_), "start"); }

  void Copy(void* to, const void* from, size_t bytes) {
    CheckCuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_.get()), "copy");
    CheckCuda(cudaStreamSynchronize(stream_.get()), "copy");
  }

  int index_;
  cudaDeviceProp properties_ = {};
  Stream stream_ = MakeStream();
  CudaTarget target_;
  SampledTimers timers_;
  std::optional<KernelTimes> recorded_launches_;
};

}  // namespace

int CountCudaDevices() {
  int count = 0;
  return cudaGetDeviceCount(&count) == cudaSuccess ? count : 0;
}

std::unique_ptr<Device> OpenCudaDevice(int index) {
  if (const cudaError_t error = cudaSetDevice(index); error != cudaSuccess) {
    throw DeviceError("no usable CUDA GPU" + (index == 0 ? "" : " " + std::to_string(index)) +
                      " was found (" + cudaGetErrorString(error) +
                      "); check `nvidia-smi`, or use the device `cpu` or `auto`");
  }
  return std::make_unique<CudaDevice>(index);
}

}  // namespace cumulo
