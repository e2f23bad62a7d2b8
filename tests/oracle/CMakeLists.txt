cumulo_library(oracle SOURCES population_solver.cc)
target_compile_options(cumulo_oracle PRIVATE -O3)

cumulo_test(oracle SOURCES population_solver_test.cc LIBRARIES cumulo_oracle)
