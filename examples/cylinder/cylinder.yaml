# Vortex shedding behind a cylinder in a 2D channel, at Re 100
#
# This is benchmark 2D-2 of Schaefer and Turek (1996). On a fine grid the drag coefficient peaks at
# 3.23, the lift coefficient at 0.99, and the Strouhal number is 0.30.
name: cylinder

parameters:
  speed: 1 # the mean at the inlet, in m/s
  height: 0.41

# Two numbers make a 2D case, one metre deep. The cylinder is 20 cells across.
domain:
  min: [0, 0]
  max: [2.2, height]
  cell_size: 0.005

fluid: {density: 1, kinematic_viscosity: 1.0e-3}

boundaries:
  x_min:
    inlet:
      velocity: ["6 * speed * (y / height) * (1 - y / height)", 0] # a parabola
  x_max: outlet
  y_min: wall
  y_max: wall

bodies:
  - name: cylinder
    cylinder: {center: [0.2, 0.2], radius: 0.05}

probes:
  - {name: wake, point: [0.5, 0.2]}

# Shedding takes about 6 s to settle.
time: {end: 10, average_from: 7}

# For an animation in ParaView:
# output: {fields: {every: 0.05}}
