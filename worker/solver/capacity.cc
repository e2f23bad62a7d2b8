#include "worker/solver/capacity.h"

#include <absl/strings/str_format.h>

#include <cmath>
#include <limits>

#include "common/plan/memory.h"
#include "common/plan/output_volume.h"

namespace cumulo {
namespace {

// For samples, field transfers and the driver.
constexpr double kSpareBytes = 64e6;

double NumberedBytes(const Plan& plan) {
  return BytesACell(plan) * std::numeric_limits<CellId>::max();
}

absl::Status CheckBytes(const Lattice& lattice, double bytes, double room,
                        const std::string& holder, double means_bytes = 0) {
  if (bytes <= room) return absl::OkStatus();
  const std::string advice =
      means_bytes == 0
          ? ""
          : absl::StrFormat(", and a box or stride would cut the %.3g GB of output.means",
                            means_bytes / 1e9);
  return OutOfMemory(
      absl::StrFormat("the grid of %.3g cells needs %.3g GB, and %s has room for %.3g GB; "
                      "a domain.cell_size of %g m would fit%s",
                      lattice.cells(), bytes / 1e9, holder, std::max(room, 0.) / 1e9,
                      FittingCellSize(lattice, bytes, room), advice),
      static_cast<int64_t>(bytes + kSpareBytes));
}

absl::Status CheckBytes(const Device& device, const Plan& plan, double bytes,
                        double means_bytes = 0) {
  const double free = static_cast<double>(device.FreeBytes()) - kSpareBytes;
  return CheckBytes(plan.lattice, bytes, std::min(free, NumberedBytes(plan)), device.name(),
                    means_bytes);
}

double GridBytes(const Plan& plan, const Grid& grid) {
  return BytesACell(plan) * static_cast<double>(grid.slots()) * grid.shape().cells();
}

}  // namespace

double RunBytes(const v1::Case& spec, const Plan& plan, const Grid& grid, size_t link_bytes) {
  // Two batches of samples, and the parts in which a field crosses the bus.
  const double buffers = 0x1p18 + 1.25 * std::min<double>(grid.fluid_cells(), 0x1p24);
  return GridBytes(plan, grid) + static_cast<double>(link_bytes) + buffers +
         ForcingBytes(spec, grid.lattice(), grid.fluid_cells()) +
         MeansBytes(spec, grid.lattice(), grid.fluid_cells());
}

absl::Status CheckCellIds(const Plan& plan, const Grid& grid) {
  return CheckBytes(grid.lattice(), GridBytes(plan, grid), NumberedBytes(plan), "any one device");
}

absl::Status CheckCapacity(const Device& device, const Plan& plan, BrickShape shape,
                           double fluid_cells) {
  const Int3 bricks = CountBricks(plan.lattice, shape);
  const double dense = BytesACell(plan) * shape.cells() * bricks[0] * bricks[1] * bricks[2];
  // The host's tables cover the whole domain, however little of it is fluid.
  const double share = std::max(fluid_cells / static_cast<double>(plan.lattice.cells()), 0.01);
  if (CheckBytes(device, plan, share * dense).ok()) return absl::OkStatus();
  return CheckBytes(device, plan, dense);
}

absl::Status CheckCapacity(const Device& device, const v1::Case& spec, const Plan& plan,
                           const Grid& grid, size_t link_bytes) {
  return CheckBytes(device, plan, RunBytes(spec, plan, grid, link_bytes),
                    MeansBytes(spec, grid.lattice(), grid.fluid_cells()));
}

}  // namespace cumulo
