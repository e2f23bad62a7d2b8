cumulo_test(queue
  SOURCES job_queue_test.cc store_test.cc
  LIBRARIES cumulo_queue cumulo_test_support)

cumulo_library(test_server
  SOURCES test_server.cc
  PUBLIC cumulo_server cumulo_test_support
  PRIVATE cumulo_case)

cumulo_test(server
  SOURCES blob_service_test.cc server_test.cc
  LIBRARIES cumulo_test_server)
