#include "worker/kernels/cpu/one_set.h"

namespace cumulo::CUMULO_SET {

[[gnu::flatten]] void RunSome(const GatherLinks& gather, int64_t begin, int64_t end,
                              void* /*scratch*/) {
  WithPrecision<FloatLanes>(gather.state.format,
                            [&]<class Lanes>(Lanes) { RunItems<Lanes>(gather, begin, end); });
}

[[gnu::flatten]] void RunSome(const ApplyLinks& apply, int64_t begin, int64_t end,
                              void* /*scratch*/) {
  WithPrecision<FloatLanes>(apply.state.format, [&]<class Lanes>(Lanes) {
    WithModel(apply.state.format,
              [&]<class Model>(Model) { RunItems<Lanes, Model>(apply, begin, end); });
  });
}

}  // namespace cumulo::CUMULO_SET
