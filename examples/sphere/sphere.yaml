# The steady drag of a 10 mm sphere in water, at Re 100
#
# In an unbounded stream Cd is 1.09. This small domain and coarse grid give somewhat more; widen the
# one and refine the other to approach it.
name: sphere

# The sphere is 12.5 cells across.
domain:
  min: [-0.032, -0.0256, -0.0256]
  max: [0.0704, 0.0256, 0.0256]
  cell_size: 0.0008

fluid: {density: 1000, dynamic_viscosity: 1.0e-3}

boundaries:
  x_min: {inlet: {velocity: [0.01, 0, 0]}}
  x_max: outlet
  y_min: slip
  y_max: slip
  z_min: slip
  z_max: slip

bodies:
  - name: ball
    sphere: {center: [0, 0, 0], radius: 0.005}

time: {end: 25, average_from: 20}
