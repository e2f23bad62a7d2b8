cumulo_library(solver
  SOURCES boundaries.cc capacity.cc divergence.cc fields.cc level.cc resolve.cc sampler.cc
          schedule.cc setup.cc simulation.cc time_loop.cc
  PUBLIC cumulo_grid cumulo_kernels cumulo_output
  PRIVATE TBB::tbb)
