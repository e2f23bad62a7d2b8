cumulo_test(solver
  SOURCES bodies_test.cc checkpoint_test.cc harness.cc inlets_test.cc sliding_walls_test.cc sound_test.cc open_faces_test.cc simulation_test.cc sweep_test.cc walls_test.cc
          gauges_test.cc start_test.cc
  LIBRARIES cumulo_oracle cumulo_solver cumulo_test_support)
cumulo_test(volume
  SOURCES harness.cc means_test.cc quantities_test.cc running_means_test.cc
  LIBRARIES cumulo_oracle cumulo_solver cumulo_test_support)
cumulo_test(forcing
  SOURCES harness.cc acceleration_test.cc forcing_test.cc rotating_frame_test.cc zones_test.cc
  LIBRARIES cumulo_solver cumulo_test_support)
cumulo_test(particles
  SOURCES harness.cc particle_motion_test.cc particle_release_test.cc particle_walls_test.cc
  LIBRARIES cumulo_solver cumulo_test_support TBB::tbb)
cumulo_test(models
  SOURCES collisions_test.cc eddies_test.cc harness.cc
  LIBRARIES cumulo_oracle cumulo_solver cumulo_test_support)
cumulo_test(scalars
  SOURCES harness.cc scalar_runs_test.cc scalar_transport_test.cc scalar_walls_test.cc solids_test.cc
  LIBRARIES cumulo_solver cumulo_test_support)
cumulo_test(refinement
  SOURCES harness.cc levels_test.cc seams_test.cc
  LIBRARIES cumulo_solver cumulo_test_support)
