#pragma once

// For files that are compiled once for each instruction set, which CUMULO_SET and CUMULO_ARCH name.
// They inline everything into functions of that set's namespace, so that the linker cannot hand one
// set's code to a processor that lacks it.

#include "worker/kernels/boundary/apply.h"
#include "worker/kernels/boundary/gather.h"
#include "worker/kernels/cpu/simd_lanes.h"

namespace cumulo::CUMULO_SET {

using FloatLanes = SimdLanes<CUMULO_ARCH>;

// These have many instances, and so files of their own.
void RunSome(const Sweep& sweep, int64_t begin, int64_t end, void* scratch);
void RunSome(const SweepScalar& sweep, int64_t begin, int64_t end, void* scratch);
void RunSome(const GatherLinks& gather, int64_t begin, int64_t end, void* scratch);
void RunSome(const ApplyLinks& apply, int64_t begin, int64_t end, void* scratch);

// Runs a kernel's Run<Choices...>.
template <class... Choices, class AnyKernel>
[[gnu::flatten, gnu::noinline]] void RunItems(const AnyKernel& kernel, int64_t begin, int64_t end) {
  kernel.template Run<Choices...>(begin, end);
}

}  // namespace cumulo::CUMULO_SET
