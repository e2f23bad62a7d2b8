# An aluminium heat sink on a 5 W chip, in a duct
#
# The chip and the sink conduct heat. They are given no heat capacity, so the run finds their steady
# temperatures. Halve the cell size to check them.
name: heat_sink

parameters: {pitch: 0.006, fin: 0.001}

domain:
  min: [-0.02, -0.015, 0]
  max: [0.06, 0.015, 0.018]
  cell_size: 0.0006

fluid: {density: 1.18, kinematic_viscosity: 1.57e-5, specific_heat: 1007}

boundaries:
  x_min: {inlet: {velocity: [1, 0, 0]}}
  x_max: outlet
  y_min: wall
  y_max: wall
  z_min: wall
  z_max: wall

bodies:
  - {name: fin_1, box: {min: [0, -1.5 * pitch - fin / 2, 0], max: [0.03, -1.5 * pitch + fin / 2, 0.015]}, solid: &aluminium {conductivity: 200}}
  - {name: fin_2, box: {min: [0, -0.5 * pitch - fin / 2, 0], max: [0.03, -0.5 * pitch + fin / 2, 0.015]}, solid: *aluminium}
  - {name: fin_3, box: {min: [0, 0.5 * pitch - fin / 2, 0], max: [0.03, 0.5 * pitch + fin / 2, 0.015]}, solid: *aluminium}
  - {name: fin_4, box: {min: [0, 1.5 * pitch - fin / 2, 0], max: [0.03, 1.5 * pitch + fin / 2, 0.015]}, solid: *aluminium}
  - {name: base, box: {min: [0, -0.01, -1], max: [0.03, 0.01, 0.003]}, solid: *aluminium}
  # Where bodies overlap, the last one holds.
  - {name: chip, box: {min: [0.01, -0.005, -1], max: [0.02, 0.005, 0.001]}, solid: {conductivity: 120, power: 5}}

scalars:
  - {name: temperature, diffusivity: 2.2e-5, initial: 25} # in degrees Celsius

time: {end: 0.6, average_from: 0.5}

output:
  surfaces: [base, fin_2]
