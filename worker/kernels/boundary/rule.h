#pragma once

#include <cstdint>

namespace cumulo {

// What a surface does with the populations that reach it.
enum class Rule : uint8_t { kWall, kSlip, kInlet, kOutlet };

}  // namespace cumulo
