#pragma once

#include <cmath>
#include <cstdint>

#include "worker/kernels/inline.h"

namespace cumulo {

// A sum in fixed point, which comes out the same in any order.
using Total = uint64_t;

constexpr double Signed(Total total) { return static_cast<double>(static_cast<int64_t>(total)); }

// Adds values to Totals. It touches shared memory only when the target changes, and in Flush.
template <class Lanes>
class Tally {
 public:
  // `units` is rounded to a whole number in each lane.
  CUMULO_INLINE void Add(Total* target, const typename Lanes::Real& units) {
    if (target != target_) Flush();
    target_ = target;
    Lanes::EachLane([&](auto value) { pending_ += static_cast<Total>(std::llrint(value)); }, units);
  }

  CUMULO_INLINE void Flush() {
    if (target_ != nullptr) Lanes::AtomicAdd(target_, pending_);
    pending_ = 0;
  }

 private:
  Total* target_ = nullptr;
  Total pending_ = 0;
};

}  // namespace cumulo
