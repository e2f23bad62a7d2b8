cumulo_test(geometry
  SOURCES mesh_file_test.cc mesh_solid_test.cc scene_test.cc
  LIBRARIES cumulo_geometry cumulo_test_support)
target_compile_definitions(geometry_test
  PRIVATE CUMULO_AHMED_STL="${PROJECT_SOURCE_DIR}/examples/ahmed/ahmed.stl")
