# The lease loop knows the solver only as a Computation.
cumulo_library(worker
  SOURCES attempt.cc failure.cc kernel_metrics.cc reporter.cc server_link.cc uploader.cc worker.cc
  PUBLIC cumulo_daemon cumulo_service)

add_executable(cumulo-worker main.cc simulation_factory.cc)
target_link_libraries(cumulo-worker PRIVATE cumulo_kernels cumulo_solver cumulo_worker)
