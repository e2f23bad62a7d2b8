// Compiled once for each instruction set, with CUMULO_ARCH and CUMULO_RUN naming it. Everything is
// inlined into functions that are private to this file, so that the linker cannot hand one set's
// code to a processor that lacks it.

#include "worker/kernels/cpu/cpu_sweep.h"
#include "worker/kernels/kernel.h"

namespace cumulo {
namespace {

using Lanes = SimdLanes<CUMULO_ARCH>;
using Model = Cumulant;

// More than this overflows the last-level cache of most processors.
constexpr int64_t kCachedBytes = 48 << 20;

template <class AnyKernel>
[[gnu::flatten, gnu::noinline]] void RunItems(const AnyKernel& kernel, int64_t begin, int64_t end,
                                              void* /*scratch*/) {
  kernel.template Run<Model, Lanes>(begin, end);
}

[[gnu::flatten, gnu::noinline]] void RunItems(const Sweep& sweep, int64_t begin, int64_t end,
                                              void* scratch) {
  const bool bypass_cache = sweep.bytes > kCachedBytes;
  for (int64_t run = begin; run < end; ++run) {
    if (sweep.bricks.flat) {
      CpuSweep<Model, Lanes, true>(sweep, run, bypass_cache, scratch).SweepRun();
    } else {
      CpuSweep<Model, Lanes, false>(sweep, run, bypass_cache, scratch).SweepRun();
    }
  }
}

}  // namespace

[[gnu::flatten]] void CUMULO_RUN(const Kernel& kernel, int64_t begin, int64_t end, void* scratch) {
  // Denormals are many times slower, and the GPU flushes them too.
  const unsigned control = _mm_getcsr();
  _mm_setcsr(control | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
  kernel.Visit([&](const auto& chosen) { RunItems(chosen, begin, end, scratch); });
  _mm_setcsr(control);
}

}  // namespace cumulo
