cmake_minimum_required(VERSION 4.4)
project(cumulo VERSION 0.1.0 LANGUAGES C CXX)

option(CUMULO_CUDA "Build the CUDA back end if nvcc is found" ON)
option(CUMULO_TESTS "Build the tests and benchmarks" ON)
option(CUMULO_FUZZ "Link the fuzz targets to libFuzzer; see the preset fuzz" OFF)
set(CUMULO_KERNEL_FLAGS "" CACHE STRING "More compiler flags for the CPU kernels, as a list")
option(CUMULO_WERROR "Treat compiler warnings as errors" OFF)

include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)

add_subdirectory(proto)
add_subdirectory(common)
add_subdirectory(server)
add_subdirectory(worker)
add_subdirectory(client)

if(CUMULO_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
