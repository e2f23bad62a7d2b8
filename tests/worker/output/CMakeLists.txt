cumulo_test(output
  SOURCES fields_test.cc results_test.cc statistics_test.cc
  LIBRARIES cumulo_output cumulo_test_support PNG::PNG)
