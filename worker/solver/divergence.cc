#include "worker/solver/divergence.h"

#include <absl/strings/str_format.h>

namespace cumulo {

absl::Status Diverged(const Setup& setup, int64_t step, const Vec3& point) {
  const Lattice& lattice = setup.plan.lattice;
  return absl::OutOfRangeError(absl::StrFormat(
      "the flow diverged at t = %.6g s (step %d), near %s m. It was too fast there for the time "
      "step, or too fine for the grid: try solver.mach: %.2g, smaller cells, or more room between "
      "the bodies and the open faces",
      setup.plan.TimeOf(step), step, PointText(point, lattice.dimensions), setup.plan.mach() / 2));
}

}  // namespace cumulo
