// A case file, from its bytes to its plan.

#include <google/protobuf/util/message_differencer.h>

#include "common/case/case_file.h"
#include "common/plan/plan.h"
#include "tests/fuzz/fuzzer.h"

namespace cumulo {

absl::Status Fuzz(std::string_view bytes) {
  const absl::StatusOr<CaseFile> file = CaseFile::Parse(std::string(bytes), "case.yaml");
  if (!file.ok()) {
    Require(absl::IsInvalidArgument(file.status()), "a bad case is InvalidArgument");
    return file.status();
  }
  const absl::StatusOr<CaseFile> again = CaseFile::Parse(CaseToYaml(file->spec()), "again.yaml");
  Require(
      again.ok() && google::protobuf::util::MessageDifferencer::Equals(file->spec(), again->spec()),
      "a case reads back as it was written");
  return MakePlan(file->spec()).status();
}

std::vector<std::string> Seeds() {
  return {R"yaml(name: channel
parameters: {u: 0.3, h: u / 0.6}
domain: {min: [0, 0], max: [2, h], cell_size: 0.05}
fluid: {density: 1.2, kinematic_viscosity: 1e-3}
boundaries:
  x_min: {inlet: {velocity: ["y < h ? u * max(sin(pi * y), 0)^2 : 0", 0]}}
  x_max: {outlet: {pressure: 5}}
  y_min: &moving {wall: {velocity: [u, 0]}}
  y_max: {<<: *moving}
bodies:
  - name: post  # A comment.
    cylinder: {center: [0.2, 0.2], radius: 0.05}
    surface: wall
probes: [{name: "front \u00e9", point: [0.15, 0.2]}]
reference: {velocity: u, drag_direction: -x}
time: {end: 4, average_from: 1, stop_when_steady: 1e-4}
output: {fields: {every: 1}}
)yaml",
          R"yaml(domain: {min: [0, 0], max: [4, 2], cell_size: 0.25, periodic: [x, y]}
fluid: {density: 1.2, kinematic_viscosity: 1e-3}
acceleration: [0, sin(x)]
flow_control: {axis: -x, flow_rate: 2}
rotating_frame: {rpm: 3, center: [1, 1], velocities: relative}
zones:
  - {name: a, box: {min: [1, 0], max: [2, 2]}, porous: {darcy: [1, 9], forchheimer: 2}}
  - {name: b, cylinder: {center: [3, 1], radius: 0.5}, fan: {velocity: [y, 0]}}
  - {name: c, actuator_disc: {center: [1, 1], axis: x, radius: 0.5, thrust: 2}}
  - {name: d, traffic: {points: [[0, 1], [40, 2]], vehicles: 2, speed_limit: 9}}
time: {end: 4}
)yaml",
          R"yaml(domain: {min: [0, 0, 0], max: [4, 2, 2], cell_size: 0.25}
fluid: {density: 1.2, kinematic_viscosity: 1e-5}
wind: {from_degrees: 260, profile: {speed: 8, roughness_length: 0.1}}
boundaries:
  y_min:
    inlet:
      table: {columns: [{name: x, values: [0, 4]}, {name: speed, values: [1, 2]}]}
      modulation: {table: {columns: [{values: [0, 1]}, {values: [1, 2]}]}, period: 2}
  x_max: {outlet: {windkessel: {proximal_resistance: 1, distal_resistance: 9, compliance: 1}}}
sections: [{name: s, point: [1, 1, 1], normal: x, radius: 0.5}]
output:
  slices: [{name: a, z: 1, every: 0.5}]
  means: {stride: 2, speed_percentiles: [95], uncertainty: true, phases: {period: 1, count: 4}}
  lines: [{name: l, from: [0, 0, 0], to: [1, 1, 1], spacing: 0.1}]
  profiles: [z]
  surfaces: [z_min]
time: {end: 4}
)yaml",
          R"yaml(wind_tunnel: {quality: draft, ground: road, ground_height: -1}
fluid: {density: 1.2, kinematic_viscosity: 1e-5}
wind: {speed: 8, yaw: 10}
bodies: [{name: a, sphere: {center: [0, 0, 0], radius: 0.2}}]
)yaml",
          R"yaml(domain: {min: [0, 0], max: [4, 2], cell_size: 0.25}
fluid: {density: 1.2, kinematic_viscosity: 1e-3}
wind: {speed: 1}
bodies: [{name: a, sphere: {center: [1, 1], radius: 0.2}}]
refinement: [{auto: 8}, {level: 2, body: a, distance: 1}, {level: 1, box: {min: [0, 0], max: [1, 1]}}]
time: {end: 4}
)yaml",
          R"json({"domain": {"min": [0, 0, 0], "max": [1, 1, 1], "cell_size": 0.125,
"periodic": ["x", "y", "z"]}, "fluid": {"density": 1, "dynamic_viscosity": 0.01},
"bodies": [{"name": "a", "mesh": {"file": "a.stl", "units": "mm", "scale": 2,
"rotate": [{"axis": "z", "degrees": 5}], "translate": [0, 0, 1]}},
{"name": "b", "sphere": {"center": [0, 0, 0], "radius": 0.2}},
{"name": "c", "box": {"min": [0, 0, 0], "max": [0.1, 0.1, 0.1]}}],
"initial": {"velocity": ["x", 0, 0], "pressure": "ln(2 + z)"}, "acceleration": [1, 0, 0],
"solver": {"mach": 0.1}, "time": {"end": 1}})json"};
}

}  // namespace cumulo
