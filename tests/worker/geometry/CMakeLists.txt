cumulo_test(geometry
  SOURCES scene_test.cc
  LIBRARIES cumulo_geometry cumulo_test_support)
