#pragma once

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <cmath>
#include <numbers>

#include "tests/worker/solver/harness.h"

// The cases of these tests have a scalar named `c`.

namespace cumulo {

inline double FluxOut(const Outcome& run, const std::string& surface) {
  const bool is_body = run.summary.bodies().contains(surface);
  return (is_body ? run.Body(surface).scalar_flux() : run.Face(surface).scalar_flux())
      .at("c")
      .last();
}

// A setting for probes at evenly spaced points of a line.
inline std::string ProbesAlong(const Vec3& from, const Vec3& to, int count, int dimensions = 2) {
  std::string list = "probes=[";
  for (int i = 0; i < count; ++i) {
    const Vec3 at = from + i / (count - 1.) * (to - from);
    absl::StrAppendFormat(&list, "{name: p%d, point: [%.12g, %.12g%s]},", i, at.x, at.y,
                          dimensions == 2 ? "" : absl::StrFormat(", %.12g", at.z));
  }
  return list + "]";
}

// The largest difference between those probes and exact(share of the way along the line).
inline double WorstProbe(const Outcome& run, const std::function<double(double)>& exact) {
  const auto& probes = run.samples.back().probes();
  double worst = 0;
  for (int i = 0; i < probes.size(); ++i) {
    worst =
        std::max(worst, std::abs(probes[i].scalars().at("c") - exact(i / (probes.size() - 1.))));
  }
  return worst;
}

// Over all samples.
struct ScalarExtremes {
  explicit ScalarExtremes(const Outcome& run) {
    for (const v1::Sample& sample : run.samples) {
      const v1::ScalarSample& scalar = sample.scalars(0);
      lowest = std::min(lowest, scalar.lowest());
      highest = std::max(highest, scalar.highest());
      drift = std::max(drift, std::abs(scalar.total() / run.samples[0].scalars(0).total() - 1));
    }
  }

  double lowest = kEndless, highest = -kEndless;
  // Of the total, as a share of it.
  double drift = 0;
};

// Between two circles that lie off the grid. The inner one may turn.
inline constexpr char kAnnulus[] = R"yaml(
domain: {min: [-1.1, -1.1], max: [1.1, 1.1], cell_size: 0.05}
fluid: {density: 2, kinematic_viscosity: 0.005, specific_heat: 5}
bodies:
  - {name: inner, cylinder: {center: [0.013, 0.007], radius: 0.4}}
  - {name: outer, fluid: inside, cylinder: {center: [0.013, 0.007], radius: 1}}
scalars: [{name: c, diffusivity: 0.2}]
time: {end: 7}
output: {fields: none}
)yaml";

}  // namespace cumulo
