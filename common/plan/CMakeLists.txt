cumulo_library(plan
  SOURCES drivers.cc expected_speed.cc lattice.cc plan.cc
  PUBLIC cumulo_base cumulo_case)
