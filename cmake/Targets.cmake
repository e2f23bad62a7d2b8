# The two shapes of target that the project uses.

# cumulo_library(NAME SOURCES ... [PUBLIC ...] [PRIVATE ...]) makes the static library cumulo_NAME.
function(cumulo_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PUBLIC;PRIVATE")
  add_library(cumulo_${name} STATIC ${arg_SOURCES})
  target_include_directories(cumulo_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(cumulo_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

# cumulo_test(NAME SOURCES ... LIBRARIES ...) makes the GoogleTest
# program NAME_test. A test whose name holds "Cuda" is labelled gpu, and one that holds "Slow" slow.
function(cumulo_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  set(target ${name}_test)
  add_executable(${target} ${arg_SOURCES})
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(${target} PRIVATE ${arg_LIBRARIES} GTest::gmock GTest::gtest_main)
  # Tests spend their time in the libraries, and compile twice as fast unoptimised.
  target_compile_options(${target} PRIVATE -O0)
  set(discover ${target} NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
  gtest_discover_tests(${discover} TEST_FILTER "-*Cuda*:*Slow*" PROPERTIES LABELS quick TIMEOUT 300)
  gtest_discover_tests(${discover} TEST_FILTER "*Slow*-*Cuda*" PROPERTIES LABELS slow)
  gtest_discover_tests(${discover} TEST_FILTER "*Cuda*" PROPERTIES LABELS gpu)
endfunction()
