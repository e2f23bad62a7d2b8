# A simple car, the Ahmed body, in a wind tunnel at 40 m/s: drag and lift from an STL file
#
# For a shape of your own, change `mesh` and remove `reference`. The wind blows along x, z is up,
# and all numbers are in SI units.
name: ahmed

# A draft takes seconds on a laptop. It shows the workflow, not a drag to rely on: wind tunnels
# measure Cd = 0.3. With a GPU, ask for `standard` or `fine`.
wind_tunnel: draft

fluid: {density: 1.2, kinematic_viscosity: 1.5e-5} # air
wind: {speed: 40}

bodies:
  - name: car
    mesh: {file: ahmed.stl, units: m}

# The frontal area without the stilts, and the body's length, as in the experiments.
reference: {area: 0.112032, length: 1.044}
