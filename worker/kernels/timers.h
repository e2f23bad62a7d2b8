#pragma once

#include <mutex>

#include "worker/kernels/device.h"

namespace cumulo {

// The launches and seconds of each kernel. Safe to use from any thread.
class KernelTimers {
 public:
  void Add(const std::string& kernel, const KernelTime& more) {
    const std::lock_guard lock(mutex_);
    totals_[kernel] += more;
  }

  KernelTimes totals() const {
    const std::lock_guard lock(mutex_);
    return totals_;
  }

 private:
  mutable std::mutex mutex_;
  KernelTimes totals_;
};

}  // namespace cumulo
