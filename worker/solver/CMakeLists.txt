compile_protos(checkpoint ROOT ${PROJECT_SOURCE_DIR} FOLDER worker/solver NAMES checkpoint)
cumulo_library(solver
  SOURCES
    ${checkpoint}
    absorbing_layers.cc
    boundaries.cc
    eddies.cc
    patches.cc
    signals.cc
    capacity.cc
    cell_words.cc
    checkpoint_file.cc
    describe.cc
    divergence.cc
    earlier_flow.cc
    fields.cc
    flow_watch.cc
    initial.cc
    inspect.cc
    instruments/averaging_window.cc
    instruments/field_writer.cc
    instruments/instruments.cc
    instruments/steadiness.cc
    level.cc
    level_state.cc
    mapped_file.cc
    resolve.cc
    resume.cc
    sampler.cc
    schedule.cc
    setup.cc
    simulation.cc
    time_loop.cc
  PUBLIC cumulo_grid cumulo_kernels cumulo_output cumulo_system
  PRIVATE TBB::tbb ZLIB::ZLIB)
