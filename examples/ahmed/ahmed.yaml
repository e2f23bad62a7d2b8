# A simple car, the Ahmed body, in a wind tunnel at 40 m/s: drag and lift from an STL file
#
# This grid is coarse enough for a laptop. It shows the workflow, not a converged drag: the body is
# only 14 cells tall, the tunnel is narrow, and the run is short. Wind tunnels measure Cd = 0.3.
# For a shape of your own, change `mesh`, size the domain around it and remove `reference`.
name: ahmed

# All numbers are in SI units. Halving the cell size takes 16 times as long.
domain:
  min: [-1.0, -0.8, 0]
  max: [3.16, 0.8, 0.96]
  cell_size: 0.02

fluid: {density: 1.2, kinematic_viscosity: 1.5e-5} # air

boundaries:
  x_min: {inlet: {velocity: [40, 0, 0]}}
  x_max: outlet
  y_min: slip
  y_max: slip
  z_min: wall # the floor
  z_max: slip

bodies:
  - name: car
    mesh: {file: ahmed.stl, units: m}

# The frontal area without the stilts, and the body's length, as in the experiments.
reference: {area: 0.112032, length: 1.044}

# The air travels seven body lengths. Forces are averaged over the second half.
time: {end: 0.18}

# Trades a little accuracy for speed. Leave it out for a real study.
solver: {mach: 0.17}
