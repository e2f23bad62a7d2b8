cumulo_test(plan SOURCES plan_test.cc LIBRARIES cumulo_plan cumulo_test_support)
