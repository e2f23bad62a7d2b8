#include "common/plan/memory.h"

#include <algorithm>
#include <cmath>

namespace cumulo {

double DeviceBytes(const Lattice& lattice) {
  return kDeviceBytesACell * static_cast<double>(lattice.cells());
}

double FittingCellSize(const Lattice& lattice, double needed_bytes, double available_bytes) {
  // For the boundaries and the bricks' rounding, which weigh more on a smaller grid.
  constexpr double kMargin = 1.12;
  const double excess = kMargin * needed_bytes / std::max(available_bytes, 1e6);
  const double size = lattice.cell_size * std::pow(excess, 1. / lattice.dimensions);
  const double second_digit = std::pow(10, std::floor(std::log10(size)) - 1);
  return std::ceil(size / second_digit) * second_digit;
}

}  // namespace cumulo
