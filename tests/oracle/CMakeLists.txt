cumulo_library(oracle SOURCES collisions.cc eddy_models.cc population_solver.cc populations.cc)
target_compile_options(cumulo_oracle PRIVATE -O3)

cumulo_test(oracle SOURCES population_solver_test.cc LIBRARIES cumulo_oracle)
