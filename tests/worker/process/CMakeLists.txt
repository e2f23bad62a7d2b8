cumulo_test(worker SOURCES worker_test.cc LIBRARIES cumulo_test_server cumulo_worker)
