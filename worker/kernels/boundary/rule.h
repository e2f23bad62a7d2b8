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

}  // namespace cumulo
