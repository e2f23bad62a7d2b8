cumulo_test(case
  SOURCES case_file_test.cc check_solver_test.cc check_test.cc csv_test.cc formula_test.cc limits_test.cc refinement_test.cc writers_test.cc
  LIBRARIES cumulo_case cumulo_test_support)
