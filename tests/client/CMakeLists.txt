cumulo_test(client
  SOURCES files_test.cc local_test.cc sweep_test.cc terminal_test.cc
  LIBRARIES cumulo_client cumulo_test_support)
