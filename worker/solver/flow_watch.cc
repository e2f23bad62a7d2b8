#include "worker/solver/flow_watch.h"

#include <absl/strings/str_format.h>

#include <cmath>

#include "worker/solver/divergence.h"

namespace cumulo {
namespace {

// Past this, compressibility changes forces by several per cent.
constexpr double kHighMach = 0.4;

}  // namespace

absl::Status FlowWatch::Inspect(const Reading& reading) {
  auto& fastest = *notes_.mutable_fastest_point();
  // Broken values spread a cell each step, so the last sound sample shows better where they began.
  if (reading.top_speed_squared < MonitorTotals::kBroken || fastest.size() != 3) {
    fastest.Resize(3, 0);
    for (int axis = 0; axis < 3; ++axis) fastest[axis] = reading.fastest_point[axis];
  }
  if (!IsSound(reading.top_speed_squared)) {
    return Diverged(setup_, reading.sample.step(), Vec3::From(fastest));
  }
  for (int i = 0; i < reading.sample.scalars_size(); ++i) {
    // A thousand times what all of it in one cell would reach. NaN fails the comparison.
    const v1::ScalarSample& scalar = reading.sample.scalars(i);
    if (scalar.highest() - scalar.lowest() <
        1e3 * setup_.plan.scalars[i].scale * static_cast<double>(setup_.CountCells()))
      continue;
    return absl::OutOfRangeError(
        absl::StrFormat("the scalar %s diverged by t = %g s; try smaller cells", scalar.name(),
                        reading.sample.time()));
  }
  notes_.set_sound_step(reading.sample.step());
  notes_.set_mean_density(reading.mean_density);
  if (reading.sample.time() >= setup_.resolved.time().average_from()) {
    const double mach = std::sqrt(reading.top_speed_squared) / kSoundSpeed;
    notes_.set_top_mach(std::max(notes_.top_mach(), mach));
  }
  return absl::OkStatus();
}

void FlowWatch::AddWarnings(v1::Summary& summary) const {
  if (notes_.top_mach() <= kHighMach) return;
  const double excess = notes_.top_mach() / setup_.plan.mach();
  *summary.add_warnings() = MakeWarning(
      "high_mach",
      absl::StrFormat("the flow got %.1f times faster than expected, so the solver's "
                      "fluid was noticeably compressible; run again with solver.mach: %.2g",
                      excess, kHighMach / 2 / excess));
}

}  // namespace cumulo
