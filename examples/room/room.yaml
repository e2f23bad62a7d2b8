# A room with displacement ventilation, a person and a radiator
#
# Cool air comes in low and leaves under the ceiling. The person gives off 100 W and carbon dioxide,
# in parts per million. Five minutes show the plumes; the room's air takes an hour to settle.
name: room

domain:
  min: [0, 0, 0]
  max: [4, 3, 2.5]
  cell_size: 0.05

fluid: {density: 1.2, kinematic_viscosity: 1.5e-5, specific_heat: 1005}

boundaries:
  x_min: {inlet: {velocity: [0.25, 0, 0]}}
  x_max: outlet
  y_min: wall
  y_max: wall
  z_min: wall
  z_max: wall

bodies:
  # Each end wall leaves a slot open.
  - {name: west_wall, box: {min: [-1, -1, 0.15], max: [0.2, 4, 3]}}
  - {name: east_wall, box: {min: [3.8, -1, -1], max: [5, 4, 2.3]}}
  - {name: person, cylinder: {center: [2, 1.5, 0.6], radius: 0.2, length: 1.2}}
  - {name: radiator, box: {min: [2.6, 2.8, 0.2], max: [3.4, 2.9, 0.8]}}

zones:
  - {name: breath, sphere: {center: [2.3, 1.5, 1.1], radius: 0.1}}

scalars:
  - name: temperature # in degrees Celsius
    diffusivity: 2.1e-5
    initial: 21
    buoyancy: {expansion: 1 / 294}
    boundaries:
      x_min: {value: 19}
      person: {power: 100}
      radiator: {value: 45}
  - name: CO2
    diffusivity: 1.6e-5
    initial: 420
    sources:
      breath: {rate: 5} # 5 millilitres a second

probes:
  - {name: ankle, point: [1.5, 1.5, 0.1]}
  - {name: head, point: [1.5, 1.5, 1.2]}
  - {name: ceiling, point: [1.5, 1.5, 2.3]}

time: {end: 300}

output:
  means: {}
