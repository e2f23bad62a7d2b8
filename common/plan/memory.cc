#include "common/plan/memory.h"

#include <algorithm>
#include <cmath>

#include "common/plan/scheme.h"

namespace cumulo {

double BytesACell(const Plan& plan) {
  const int kept =
      (KeepsEddyViscosity(plan.solver) ? 1 : 0) + (KeepsAdvection(plan.solver) ? 3 : 0);
  const double scalars =
      2. * plan.format.OfScalar().cell_bytes() * static_cast<double>(plan.scalars.size());
  return 2 * plan.format.cell_bytes() + (kept > 0 ? 4 * kept + 1.5 : 0.5) +
         (scalars > 0 ? scalars + 1 : 0);
}

double DeviceBytes(const Plan& plan) {
  return BytesACell(plan) * (static_cast<double>(plan.lattice.cells()) + plan.finer_cells);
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
