cumulo_test(plan SOURCES output_plan_test.cc particle_plan_test.cc scalars_test.cc plan_test.cc LIBRARIES cumulo_plan cumulo_test_support)
