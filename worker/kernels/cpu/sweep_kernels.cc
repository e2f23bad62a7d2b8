#include "worker/kernels/cpu/cpu_sweep.h"
#include "worker/kernels/cpu/one_set.h"

namespace cumulo::CUMULO_SET {
namespace {

// More than this overflows the last-level cache of most processors.
constexpr int64_t kCachedBytes = 48 << 20;

template <class Kind>
[[gnu::flatten, gnu::noinline]] void SweepRun(const Sweep& sweep, int64_t run, void* scratch) {
  using Lanes = SimdLanes<CUMULO_ARCH, typename Kind::Scalar>;
  CpuSweep<Kind, Lanes>(sweep, run, sweep.bytes > kCachedBytes, scratch).SweepRun();
}

}  // namespace

[[gnu::flatten]] void RunSome(const Sweep& sweep, int64_t begin, int64_t end, void* scratch) {
  WithSweepKind(sweep.in.format, [&]<class Kind>(Kind) {
    for (int64_t run = begin; run < end; ++run) SweepRun<Kind>(sweep, run, scratch);
  });
}

[[gnu::flatten]] void RunSome(const SweepScalar& sweep, int64_t begin, int64_t end, void* scratch) {
  WithPrecision<FloatLanes>(sweep.in.format, [&]<class Lanes>(Lanes) {
    using Kind = ScalarKind<typename Lanes::Scalar, false>;
    for (int64_t run = begin; run < end; ++run) SweepRun<Kind>(sweep, run, scratch);
  });
}

}  // namespace cumulo::CUMULO_SET
