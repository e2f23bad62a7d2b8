# A square 2D cavity stirred by its sliding lid, at Re 1000
#
# In the steady flow, velocity_x on the vertical centre line is lowest at the probe: -0.389 m/s.
name: cavity

domain:
  min: [0, 0]
  max: [1, 1]
  cell_size: 1 / 128

fluid: {density: 1, kinematic_viscosity: 1.0e-3}

boundaries:
  x_min: wall
  x_max: wall
  y_min: wall
  y_max: {wall: {velocity: [1, 0]}} # the lid

probes:
  - {name: return_flow, point: [0.5, 0.172]}

time: {end: 60, average_from: 55}
