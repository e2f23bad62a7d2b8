# cumulo_fuzzer(NAME LIBRARY...) makes the test NAME_fuzz_test from NAME_fuzzer.cc or, with
# CUMULO_FUZZ, the libFuzzer program NAME_fuzzer.
function(cumulo_fuzzer name)
  add_library(${name}_fuzz_target OBJECT ${name}_fuzzer.cc)
  target_link_libraries(${name}_fuzz_target PUBLIC ${ARGN})
  if(CUMULO_FUZZ)
    add_executable(${name}_fuzzer)
    target_link_libraries(${name}_fuzzer PRIVATE ${name}_fuzz_target fuzz_entry -fsanitize=fuzzer)
    add_dependencies(fuzzers ${name}_fuzzer)
  else()
    cumulo_test(${name}_fuzz LIBRARIES ${name}_fuzz_target fuzz_driver)
  endif()
endfunction()

add_custom_target(fuzzers)
add_library(fuzz_entry OBJECT libfuzzer_entry.cc)
target_link_libraries(fuzz_entry PUBLIC cumulo_base)
add_library(fuzz_driver OBJECT seeded_driver.cc)
target_link_libraries(fuzz_driver PUBLIC cumulo_base GTest::gtest)

cumulo_fuzzer(case cumulo_plan)
cumulo_fuzzer(checkpoint cumulo_solver cumulo_test_support)
cumulo_fuzzer(field cumulo_output)
cumulo_fuzzer(mesh cumulo_geometry)
