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
    CheckCuda(LoadCudaKernels(), "load its kernels");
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
  int concurrent_runs() const override {
    return kSweepsPerMultiprocessor * properties_.multiProcessorCount;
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
    CheckCuda(cudaMemsetAsync(memory, 0, bytes, main_.get()), "clear memory");
  }
  void Upload(void* to, const void* from, size_t bytes) override { Copy(to, from, bytes); }
  void Download(void* to, const void* from, size_t bytes) override { Copy(to, from, bytes); }
  std::unique_ptr<Readback> MakeReadback(size_t capacity) override {
    return std::make_unique<CudaReadback>(capacity, main_.get());
  }

  void Launch(const Kernel& kernel) override { LaunchOn(main_.get(), kernel, Count(kernel)); }
  void LaunchTogether(const Kernel& first, const Kernel& second) override {
    const bool time_first = Count(first);
    const bool time_second = Count(second);
    // A kernel is timed alone.
    const bool overlap = !time_first && !time_second;
    if (overlap) Follow(side_.get(), main_.get());
    LaunchOn(overlap ? side_.get() : main_.get(), first, time_first);
    LaunchOn(main_.get(), second, time_second);
    if (overlap) Follow(main_.get(), side_.get());
  }

  Recording Record(const std::function<void()>& body) override {
    CheckCuda(cudaStreamBeginCapture(main_.get(), cudaStreamCaptureModeThreadLocal), "record");
    recorded_launches_.emplace();
    body();
    auto launches = *std::exchange(recorded_launches_, std::nullopt);
    cudaGraph_t captured = nullptr;
    CheckCuda(cudaStreamEndCapture(main_.get(), &captured), "record");
    const std::unique_ptr<CUgraph_st, CudaDeleter<cudaGraphDestroy>> owner(captured);
    cudaGraphExec_t ready = nullptr;
    CheckCuda(cudaGraphInstantiate(&ready, captured, 0), "prepare a graph");
    return [this, launches = std::move(launches),
            graph = std::shared_ptr<CUgraphExec_st>(ready, cudaGraphExecDestroy)] {
      CheckCuda(cudaGraphLaunch(graph.get(), main_.get()), "replay its steps");
      for (const auto& [kernel, count] : launches) timers_.Count(kernel, count);
    };
  }

  void Finish() override {
    CheckCuda(cudaStreamSynchronize(main_.get()), "finish its work");
    timers_.Settle();
  }

 private:
  // CUDA keeps the current device for each thread, and a job may run on any.
  void Select() const { CheckCuda(cudaSetDevice(index_), "start"); }

  void Copy(void* to, const void* from, size_t bytes) {
    CheckCuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, main_.get()), "copy");
    CheckCuda(cudaStreamSynchronize(main_.get()), "copy");
  }

  // Notes a launch, and tells whether to time it.
  bool Count(const Kernel& kernel) {
    if (!recorded_launches_) return timers_.CountAndChoose(kernel.name());
    ++(*recorded_launches_)[kernel.name()];
    return false;
  }

  void LaunchOn(cudaStream_t stream, const Kernel& kernel, bool timed) {
    if (timed) timers_.Start(kernel.name(), stream);
    nvtxRangePushA(kernel.name());
    const cudaError_t error = LaunchCudaKernel(kernel, properties_.multiProcessorCount, stream);
    nvtxRangePop();
    CheckCuda(error, "launch ", kernel.name());
    if (timed) timers_.Stop(stream);
  }

  // Makes `follower` wait for what `leader` has been given so far.
  void Follow(cudaStream_t follower, cudaStream_t leader) {
    CheckCuda(cudaEventRecord(marker_.get(), leader), "order its work");
    CheckCuda(cudaStreamWaitEvent(follower, marker_.get()), "order its work");
  }

  int index_;
  cudaDeviceProp properties_ = {};
  Stream main_ = MakeStream();
  Stream side_ = MakeStream();
  Event marker_ = MakeEvent(cudaEventDisableTiming);
  SampledTimers timers_;
  std::optional<std::map<std::string, int64_t>> recorded_launches_;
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
