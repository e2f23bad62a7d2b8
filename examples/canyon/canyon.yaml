# Exhaust in a street canyon with traffic, under a cross wind
#
# The wind drives a vortex between the houses. A probe on each pavement tells what people breathe there.
# Each vehicle gives off 2 milligrams of NOx a second, so the scalar is in micrograms a cubic metre.
name: canyon

domain:
  min: [-60, 0, 0]
  max: [100, 60, 60]
  cell_size: 2
  periodic: [y]

refinement:
  - {level: 2, box: {min: [-8, 0, 0], max: [8, 60, 4]}}
  - {level: 1, box: {min: [-24, 0, 0], max: [24, 60, 20]}}

fluid: {density: 1.2, kinematic_viscosity: 1.5e-5}

wind:
  profile: {speed: 4, height: 16, roughness_length: 0.3}

bodies:
  - {name: upwind_houses, box: {min: [-20, -1, -1], max: [-8, 61, 16]}}
  - {name: downwind_houses, box: {min: [8, -1, -1], max: [20, 61, 16]}}

zones:
  - {name: northbound, traffic: {points: [[2, 0, 0], [2, 60, 0]], vehicles: 2, speed_limit: 8}}
  - {name: southbound, traffic: {points: [[-2, 60, 0], [-2, 0, 0]], vehicles: 2, speed_limit: 8}}

scalars:
  - name: NOx
    diffusivity: 1.5e-5
    sources:
      northbound: {rate: 2000}
      southbound: {rate: 2000}

probes:
  - {name: leeward_pavement, point: [-7, 30, 1.5]}
  - {name: windward_pavement, point: [7, 30, 1.5]}

time: {end: 600}

output:
  means: {}
