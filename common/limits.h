#pragma once

#include <cstddef>
#include <cstdint>

// The limits on what users and callers send. docs/limits.md states them.

namespace cumulo {

// One gRPC message, either way.
inline constexpr int kMaxMessageBytes = 64 << 20;

// 16 random hex digits are too many to guess over a network.
inline constexpr size_t kShortestToken = 16;
// gRPC takes 8 KiB of headers.
inline constexpr size_t kLongestToken = 4096;
// A file of tokens, certificates or a key.
inline constexpr size_t kLargestFlagFile = size_t{4} << 20;

}  // namespace cumulo
