#pragma once

#include <cstddef>

namespace cumulo {

// The memory that this process could still take, within its container's limit.
size_t FreeHostBytes();

}  // namespace cumulo
