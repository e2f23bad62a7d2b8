cumulo_library(plan
  SOURCES drivers.cc expected_speed.cc forcing.cc lattice.cc memory.cc output_plan.cc output_volume.cc plan.cc ports.cc
          particle_plan.cc scalars.cc scheme.cc zone_shape.cc
  PUBLIC cumulo_base cumulo_case)
