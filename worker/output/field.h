#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "common/vec3.h"

namespace cumulo {

// The flow at one instant, in SI units, with one value a cell and x running fastest.
struct Field {
  size_t cells() const { return static_cast<size_t>(size[0]) * size[1] * size[2]; }

  double time = 0;
  // A 2D case has one cell along z, centred on z = 0.
  int dimensions = 3;
  Int3 size = {};
  // The lowest corner of the first cell.
  Vec3 origin;
  double cell_size = 0;

  // Three components a cell. Zero in solid cells.
  std::vector<float> velocity;
  // Zero in solid cells.
  std::vector<float> pressure;
  // 1 in solid cells.
  std::vector<uint8_t> solid;
  // By name, those that were asked for.
  std::map<std::string, std::vector<float>> scalars = {};
};

}  // namespace cumulo
