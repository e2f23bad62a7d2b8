#include "worker/kernels/cpu/instruction_sets.h"
#include "worker/kernels/cpu/one_set.h"
#include "worker/kernels/kernel.h"

namespace cumulo::CUMULO_SET {

template <class AnyKernel>
void RunSome(const AnyKernel& kernel, int64_t begin, int64_t end, void* /*scratch*/) {
  RunItems<FloatLanes>(kernel, begin, end);
}

[[gnu::flatten]] void RunOnThread(const Kernel& kernel, int64_t begin, int64_t end, void* scratch) {
  // Denormals are many times slower, and the GPU flushes them too.
  const unsigned control = _mm_getcsr();
  _mm_setcsr(control | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
  kernel.Visit([&](const auto& chosen) { RunSome(chosen, begin, end, scratch); });
  _mm_setcsr(control);
}

}  // namespace cumulo::CUMULO_SET
