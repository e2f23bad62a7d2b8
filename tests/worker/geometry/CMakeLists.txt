cumulo_test(geometry
  SOURCES examples_test.cc mesh_file_test.cc mesh_solid_test.cc scene_test.cc
  LIBRARIES cumulo_case cumulo_geometry cumulo_test_support)
target_compile_definitions(geometry_test PRIVATE CUMULO_EXAMPLES="${PROJECT_SOURCE_DIR}/examples")
