#pragma once

#include <new>

#include "common/status.h"
#include "worker/kernels/device.h"

namespace cumulo {

// Turns what devices and allocators throw into a status.
template <class F>
auto Guarded(const F& work) -> decltype(work()) {
  try {
    return work();
  } catch (const OutOfDeviceMemory& error) {
    return OutOfMemory(std::string(error.what()) + "; use larger cells");
  } catch (const std::bad_alloc&) {
    return OutOfMemory("the worker ran out of host memory; use larger cells");
  } catch (const DeviceError& error) {
    return absl::InternalError(error.what());
  }
}

}  // namespace cumulo
