# Laminar flow of water between two plates, driven by a body force
#
# The exact answer is a parabola that peaks at acceleration * gap^2 / (8 * viscosity) = 0.01 m/s.
# Its mean is two thirds of that.
name: channel

# The flow repeats along x, so a short piece is enough, and it needs no inlet or outlet.
domain:
  min: [0, 0]
  max: [0.004, 0.002]
  cell_size: 0.002 / 32
  periodic: [x]

fluid: {density: 1000, kinematic_viscosity: 1.0e-6}

boundaries:
  y_min: wall
  y_max: wall

# In m/s^2: the same as a pressure drop of 20 Pa a metre.
acceleration: [0.02, 0]

probes:
  - {name: centre, point: [0.002, 0.001]}

# The flow settles in about gap^2 / viscosity = 4 s.
time: {end: 5, average_from: 4}
