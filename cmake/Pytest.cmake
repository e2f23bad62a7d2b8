include_guard()

set(CUMULO_PYTHON ${PROJECT_SOURCE_DIR}/build/venv/bin/python CACHE FILEPATH
    "A Python with the packages of scripts/requirements.txt; scripts/test makes the default")

# cumulo_pytest(FILE LABEL) registers a pytest file, which uses the built programs, as one test.
function(cumulo_pytest file label)
  cmake_path(ABSOLUTE_PATH file)
  cmake_path(RELATIVE_PATH file BASE_DIRECTORY ${PROJECT_SOURCE_DIR}/tests OUTPUT_VARIABLE name)
  add_test(NAME ${name} COMMAND ${CUMULO_PYTHON} -m pytest ${file})
  set_tests_properties(${name} PROPERTIES
    LABELS ${label}
    ENVIRONMENT CUMULO_BIN=${PROJECT_BINARY_DIR}/bin
    # pytest's last line, when it skipped every test.
    SKIP_REGULAR_EXPRESSION "= [0-9]+ skipped in ")
endfunction()
