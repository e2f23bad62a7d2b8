cumulo_library(test_requests
  SOURCES requests.cc
  PUBLIC cumulo_requests cumulo_test_support
  PRIVATE cumulo_case)

# This links no gRPC, so ThreadSanitizer can judge it.
cumulo_test(queue
  SOURCES job_control_test.cc job_queue_test.cc queue_stress_test.cc scheduler_test.cc store_test.cc
  LIBRARIES cumulo_queue cumulo_test_requests)

cumulo_library(test_server
  SOURCES test_server.cc
  PUBLIC cumulo_server cumulo_test_requests)

cumulo_test(server
  SOURCES blob_limit_test.cc blob_service_test.cc server_test.cc
  LIBRARIES cumulo_test_server)
