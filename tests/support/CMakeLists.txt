cumulo_library(test_support SOURCES files.cc PUBLIC cumulo_base GTest::gmock)
