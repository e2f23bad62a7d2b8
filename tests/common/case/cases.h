#pragma once

#include <string>
#include <vector>

#include "common/case/case_file.h"
#include "tests/support/status.h"

namespace cumulo {

// Tests refer to its line numbers.
inline constexpr char kChannel[] = R"yaml(name: channel
parameters: {u: 0.3}
domain: {min: [0, 0], max: [2, 0.5], cell_size: 0.01}
fluid:
  density: 1.2
  kinematic_viscosity: 0.001
boundaries:
  x_min: {inlet: {velocity: ["u * y", 0]}}
  x_max: outlet
  y_min: wall
  y_max: slip
bodies:
  - name: post
    cylinder: {center: [0.2, 0.2], radius: 0.05}
probes:
  - {name: front, point: [0.15, 0.2]}
time: {end: 40}
output: {fields: none}
)yaml";

inline absl::StatusOr<CaseFile> ChannelWith(const std::vector<std::string>& overrides) {
  return CaseFile::Parse(kChannel, "case.yaml", overrides);
}

inline v1::Case Channel(const std::vector<std::string>& overrides = {}) {
  return Must(ChannelWith(overrides)).spec();
}

// An input, and a part of the error that it must give.
struct Refusal {
  std::string input;
  std::string message;
};

}  // namespace cumulo
