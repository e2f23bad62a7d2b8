#include "worker/solver/capacity.h"

#include <absl/strings/str_format.h>

#include <cmath>
#include <limits>

#include "worker/kernels/collision/cumulant.h"

namespace cumulo {
namespace {

// Two states, and the tables.
constexpr double kBytesACell = 2 * sizeof(float) * Cumulant::kWords + 0.5;
// For samples, field transfers and the driver.
constexpr double kSpareBytes = 64e6;

absl::Status CheckBytes(const Device& device, const Lattice& lattice, double bytes) {
  const double room = std::min(static_cast<double>(device.FreeBytes()) - kSpareBytes,
                               kBytesACell * std::numeric_limits<CellId>::max());
  if (bytes <= room) return absl::OkStatus();
  // A margin covers the boundaries and the bricks' rounding; then two digits, rounded up.
  const double fitting =
      lattice.cell_size * std::pow(1.12 * bytes / std::max(room, 1e6), 1. / lattice.dimensions);
  const double digit = std::pow(10, std::floor(std::log10(fitting)) - 1);
  return absl::ResourceExhaustedError(absl::StrFormat(
      "the grid of %.3g cells needs %.3g GB, and %s has %.3g GB free; a domain.cell_size of %g m "
      "would fit",
      lattice.cells(), bytes / 1e9, device.name(), std::max(room, 0.) / 1e9,
      std::ceil(fitting / digit) * digit));
}

}  // namespace

absl::Status CheckCapacity(const Device& device, const Lattice& lattice, BrickShape shape,
                           double fluid_cells) {
  const Int3 bricks = CountBricks(lattice, shape);
  const double dense = kBytesACell * shape.cells() * bricks[0] * bricks[1] * bricks[2];
  // The host's tables cover the whole domain, however little of it is fluid.
  const double share = std::max(fluid_cells / static_cast<double>(lattice.cells()), 0.01);
  if (CheckBytes(device, lattice, share * dense).ok()) return absl::OkStatus();
  return CheckBytes(device, lattice, dense);
}

absl::Status CheckCapacity(const Device& device, const Grid& grid, size_t link_bytes) {
  const double cells = static_cast<double>(grid.slots()) * grid.shape().cells();
  return CheckBytes(device, grid.lattice(), kBytesACell * cells + static_cast<double>(link_bytes));
}

}  // namespace cumulo
