cumulo_test(grid
  SOURCES cell_set_test.cc cut_links_test.cc layouts.cc pockets_test.cc vessel_test.cc voxels_test.cc
  LIBRARIES cumulo_case cumulo_grid cumulo_test_support)
