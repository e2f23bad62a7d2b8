#pragma once

#include <cstdint>

namespace cumulo {

// What a surface does with the populations that reach it.
enum class Rule : uint8_t {
  kWall,
  // A mirror, on a face.
  kSlip,
  kInlet,
  // A pressure on a face.
  kOutlet,
  // A wall whose friction follows a WallLaw.
  kSlidingWall,
  // A pressure on a plane at any angle.
  kOpening,
};

// Whether fluid crosses it.
constexpr bool IsOpen(Rule rule) {
  return rule == Rule::kInlet || rule == Rule::kOutlet || rule == Rule::kOpening;
}

}  // namespace cumulo
