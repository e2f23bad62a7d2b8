include(${PROJECT_SOURCE_DIR}/cmake/Pytest.cmake)

file(GLOB files CONFIGURE_DEPENDS test_*.py)
foreach(file IN LISTS files)
  cumulo_pytest(${file} quick)
endforeach()
