#pragma once

#include <cstddef>
#include <cstdint>

#include "worker/kernels/lattice/bricks.h"

namespace cumulo {

struct Kernel;

// The largest brick. Its width is a multiple of the widest vector.
inline constexpr BrickShape kLargestCpuBrick = {128, 30};
inline constexpr int kWidestVector = 16;
// What one thread needs for a sweep.
inline constexpr size_t kCpuScratchBytes = 2 << 20;

// Runs some items of a kernel on this thread. `scratch` is aligned to 64 bytes.
using RunKernel = void(const Kernel& kernel, int64_t begin, int64_t end, void* scratch);

// The files *_kernels.cc are compiled once for each of these.
namespace sse4 {
RunKernel RunOnThread;
}
namespace avx2 {
RunKernel RunOnThread;
}
namespace avx512 {
RunKernel RunOnThread;
}

}  // namespace cumulo
