#pragma once

#include <cstdint>

#include "common/vec3.h"

namespace cumulo {

// A box of cells, `stride` apart along each axis.
struct CellBox {
  Int3 first;
  Int3 size;
  int stride = 1;

  constexpr int64_t rows() const { return int64_t{size[1]} * size[2]; }
  constexpr int64_t cells() const { return int64_t{size[0]} * size[1] * size[2]; }
  // Cell number `index`, with x running fastest.
  constexpr Int3 CellAt(int64_t index) const {
    const int64_t row = index / size[0];
    return {first[0] + stride * static_cast<int>(index % size[0]),
            first[1] + stride * static_cast<int>(row % size[1]),
            first[2] + stride * static_cast<int>(row / size[1])};
  }
};

}  // namespace cumulo
