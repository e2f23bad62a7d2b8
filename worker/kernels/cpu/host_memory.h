#pragma once

#include <cstddef>

namespace cumulo {

// The memory that this process could still take, within its container's limit.
size_t FreeHostBytes();

// Zeroed memory whose pages are all in place, so that using it causes no faults. It throws
// bad_alloc.
void* AllocateHost(size_t bytes);
void FreeHost(void* memory, size_t bytes) noexcept;

}  // namespace cumulo
