#pragma once

#include <cstdint>

namespace cumulo {

// Random bits for each key, with no state to keep. SplitMix64 (Steele, Lea and Flood 2014).
constexpr uint64_t Scramble(uint64_t key) {
  uint64_t bits = (key + 1) * 0x9E3779B97F4A7C15U;
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
  return bits ^ bits >> 31;
}

// Evenly from 0 to below 1.
constexpr float ShareOf(uint64_t bits) { return static_cast<float>(bits >> 40) * 0x1p-24F; }

}  // namespace cumulo
