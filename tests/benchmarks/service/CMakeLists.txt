# It lies beside the programs that it starts.
add_executable(cumulo-service-benchmark download.cc main.cc queue.cc rig.cc running.cc)
target_link_libraries(cumulo-service-benchmark PRIVATE cumulo_client CLI11::CLI11)
target_compile_options(cumulo-service-benchmark PRIVATE -O0)
add_dependencies(cumulo-service-benchmark cumulo cumulo-server cumulo-worker)

# At these sizes it measures nothing, and only shows that it works.
add_test(NAME service_benchmark COMMAND cumulo-service-benchmark
  --seconds 1 --stored-jobs 50 --watchers 3 --cells-across 16 --download-mb 3 --run-jobs 5 --threads 1)
set_tests_properties(service_benchmark PROPERTIES LABELS slow)
