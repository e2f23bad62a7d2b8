#pragma once

#include <chrono>
#include <cstdint>
#include <functional>

#include "worker/geometry/mesh/formats.h"

namespace cumulo {

struct ChildLimits {
  std::chrono::milliseconds time;
  // On top of what the parent has mapped.
  uint64_t bytes = 0;
};

// Calls `parse` in a forked child, so that a crash, a hang or a hunger for memory is only an error.
// The child has no other threads and none of the parent's descriptors, and dies with its parent.
// What is the file's fault is an InvalidArgument error.
ParsedMesh ParseInChild(const std::function<ParsedMesh()>& parse, const ChildLimits& limits);

}  // namespace cumulo
