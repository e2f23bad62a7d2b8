#include "worker/kernels/cpu/cpu_device.h"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>

#include <chrono>
#include <cstring>
#include <vector>

#include "worker/kernels/cpu/host_memory.h"
#include "worker/kernels/cpu/instruction_sets.h"
#include "worker/kernels/kernel.h"
#include "worker/kernels/timers.h"

namespace cumulo {
namespace {

struct InstructionSet {
  std::string name;
  bool supported;
  RunKernel* run;
};

InstructionSet ChooseInstructionSet(const std::string& wanted) {
  const bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  const bool has_avx512 = has_avx2 && __builtin_cpu_supports("avx512dq") &&
                          __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
  for (const InstructionSet& set :
       {InstructionSet{"avx512", has_avx512, avx512::RunOnThread},
        InstructionSet{"avx2", has_avx2, avx2::RunOnThread},
        {"sse4", __builtin_cpu_supports("sse4.2") != 0, sse4::RunOnThread}}) {
    if (set.supported && (wanted.empty() || wanted == set.name)) return set;
  }
  throw DeviceError("this processor has no " + (wanted.empty() ? "sse4" : wanted) +
                    " instructions; use the device `cpu` or `auto`");
}

class CpuReadback : public Device::Readback {
 public:
  void Start(const void* from, size_t bytes) override {
    const auto* first = static_cast<const std::byte*>(from);
    copy_.assign(first, first + bytes);
  }
  const std::byte* Wait() override { return copy_.data(); }

 private:
  std::vector<std::byte> copy_;
};

class CpuDevice : public Device {
 public:
  explicit CpuDevice(InstructionSet set) : set_(std::move(set)) {}

  std::string kind() const override { return "cpu"; }
  std::string name() const override {
    const int threads = Threads();
    return "cpu: " + std::to_string(threads) + (threads == 1 ? " thread, " : " threads, ") +
           set_.name;
  }
  KernelTimes kernel_times() const override { return timers_.totals(); }
  size_t FreeBytes() const override { return FreeHostBytes(); }

  BrickShape ChooseBricks(int width, int height) const override {
    const auto even_share = [](int size, int most) {
      const int parts = (size + most - 1) / most;
      return (size + parts - 1) / parts;
    };
    const int vectors = (width + kWidestVector - 1) / kWidestVector;
    return {kWidestVector * even_share(vectors, kLargestCpuBrick.width / kWidestVector),
            even_share(height, kLargestCpuBrick.height)};
  }
  int ConcurrentRuns(const StateFormat& /*format*/) const override { return Threads(); }

  void* Obtain(size_t bytes) override { return AllocateHost(bytes); }
  void Release(void* memory, size_t bytes) noexcept override { FreeHost(memory, bytes); }
  void Clear(void* memory, size_t bytes) override { std::memset(memory, 0, bytes); }
  void Upload(void* to, const void* from, size_t bytes) override { std::memcpy(to, from, bytes); }
  void Download(void* to, const void* from, size_t bytes) override { std::memcpy(to, from, bytes); }
  std::unique_ptr<Readback> MakeReadback(size_t /*capacity*/) override {
    return std::make_unique<CpuReadback>();
  }

  void Launch(const Kernel& kernel) override {
    if (recording_ != nullptr) return recording_->push_back(kernel);
    const auto start = std::chrono::steady_clock::now();
    const int64_t grain = kernel.Visit([](const auto& chosen) { return chosen.kGrain; });
    tbb::parallel_for(tbb::blocked_range<int64_t>(0, kernel.items(), grain), [&](const auto& part) {
      set_.run(kernel, part.begin(), part.end(), scratch_.local().data());
    });
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    timers_.Add(kernel.name(), {1, elapsed.count(), kernel.bytes()});
  }
  Recording Record(const std::function<void()>& body) override {
    std::vector<Kernel> kernels;
    recording_ = &kernels;
    body();
    recording_ = nullptr;
    return [this, kernels = std::move(kernels)] {
      for (const Kernel& kernel : kernels) Launch(kernel);
    };
  }
  void Finish() override {}

 private:
  struct alignas(64) CacheLine {
    std::byte bytes[64];
  };

  static int Threads() {
    using tbb::global_control;
    return std::min<int>(tbb::this_task_arena::max_concurrency(),
                         global_control::active_value(global_control::max_allowed_parallelism));
  }

  InstructionSet set_;
  KernelTimers timers_;
  std::vector<Kernel>* recording_ = nullptr;
  tbb::enumerable_thread_specific<std::vector<CacheLine>> scratch_{kCpuScratchBytes /
                                                                   sizeof(CacheLine)};
};

}  // namespace

std::unique_ptr<Device> OpenCpuDevice(const std::string& instruction_set) {
  return std::make_unique<CpuDevice>(ChooseInstructionSet(instruction_set));
}

}  // namespace cumulo
