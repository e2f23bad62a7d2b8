cumulo_library(worker
  SOURCES attempt.cc failure.cc reporter.cc server_link.cc uploader.cc watchdog.cc worker.cc
          worker_metrics.cc
  PUBLIC cumulo_daemon cumulo_service cumulo_solver)

add_executable(cumulo-worker main.cc)
target_link_libraries(cumulo-worker PRIVATE cumulo_worker)
