#include "common/plan/ports.h"

#include <absl/strings/str_format.h>

#include <cmath>
#include <limits>
#include <numbers>

namespace cumulo {

absl::StatusOr<Swing> SwingOf(const v1::Case& spec, const v1::Boundary& boundary,
                              const std::string& field) {
  CUMULO_ASSIGN_OR_RETURN(Modulation modulation,
                          Modulation::Of(boundary, spec.parameters(), field));
  if (!modulation.given()) return Swing{};
  // A prime, so that no round frequency looks constant.
  constexpr int kSamples = 8191;
  const double step = spec.time().end() / kSamples;
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  Swing swing = {kInfinity, -kInfinity, 0, 0};
  double squares = 0;
  double changes = 0;
  double earlier = 0;
  for (int i = 0; i < kSamples; ++i) {
    const double time = (i + 0.5) * step;
    const double factor = modulation(time);
    if (!std::isfinite(factor)) {
      return CaseError(modulation.field(),
                       absl::StrFormat("the formula has no finite value at t = %.6g s", time));
    }
    swing.low = std::min(swing.low, factor);
    swing.high = std::max(swing.high, factor);
    swing.mean += factor / kSamples;
    squares += factor * factor;
    if (i > 0) changes += std::pow((factor - earlier) / step, 2);
    earlier = factor;
  }
  const double variance = squares / kSamples - swing.mean * swing.mean;
  if (variance > 1e-6 * squares / kSamples) swing.rate = std::sqrt(changes / kSamples / variance);
  return swing;
}

v1::Inlet::Profile ProfileOf(const v1::Case& spec, const Port& port) {
  constexpr double kLaminarReynolds = 2300;
  const v1::Inlet& inlet = port.boundary.inlet();
  if (inlet.profile() != v1::Inlet::PROFILE_UNSPECIFIED) return inlet.profile();
  if (port.face >= 0 || !inlet.has_flow_rate()) return v1::Inlet::PROFILE_UNIFORM;
  const double peak = SwingOf(spec, port.boundary, port.field).value_or(Swing{}).peak();
  const double speed = peak * std::abs(inlet.flow_rate()) / port.area;
  if (speed * WidthOf(port.area, Dimensions(spec)) >
      kLaminarReynolds * KinematicViscosity(spec.fluid())) {
    return v1::Inlet::PROFILE_UNIFORM;
  }
  return inlet.has_modulation() ? v1::Inlet::PROFILE_WOMERSLEY : v1::Inlet::PROFILE_DEVELOPED;
}

double WidthOf(double area, int dimensions) {
  return dimensions == 2 ? area : std::sqrt(4 * area / std::numbers::pi);
}

double KinematicViscosity(const v1::Fluid& fluid) {
  return fluid.has_kinematic_viscosity() ? fluid.kinematic_viscosity()
                                         : fluid.dynamic_viscosity() / fluid.density();
}

}  // namespace cumulo
