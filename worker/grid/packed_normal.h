#pragma once

#include <array>
#include <cmath>
#include <cstdint>

#include "common/vec3.h"

namespace cumulo {

// A unit vector, to 3e-5.
class PackedNormal {
 public:
  PackedNormal() = default;
  explicit PackedNormal(const Vec3& unit) : packed_{Pack(unit.x), Pack(unit.y), Pack(unit.z)} {}

  Vec3 operator*() const { return Vec3::From(packed_) / kOne; }

 private:
  static constexpr double kOne = 32767;
  static int16_t Pack(double value) {
    return static_cast<int16_t>(kOne * value + std::copysign(0.5, value));
  }

  std::array<int16_t, 3> packed_ = {};
};

}  // namespace cumulo
