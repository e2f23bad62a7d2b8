file(GLOB example_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/*/*.*)
list(FILTER example_files INCLUDE REGEX "\\.(yaml|stl|obj|ply|csv)$")
add_custom_command(
  OUTPUT example_files.cc
  COMMAND ${CMAKE_COMMAND} "-DFILES=${example_files}" -DOUTPUT=example_files.cc
          -P ${CMAKE_CURRENT_SOURCE_DIR}/EmbedExamples.cmake
  DEPENDS EmbedExamples.cmake ${example_files}
  COMMENT "Embedding the examples"
  VERBATIM)

cumulo_library(client
  SOURCES
    client.cc examples.cc example_files.cc follow.cc input_files.cc outcome.cc result_folder.cc
    retry.cc submission.cc write_file.cc
    local/hardware.cc local/private_service.cc local/process.cc local/programs.cc
    local/run_state.cc local/supervisor.cc
    sweep/plot.cc sweep/sweep.cc sweep/sweep_results.cc sweep/variation.cc
    terminal/check_report.cc terminal/progress.cc terminal/report.cc terminal/table.cc
    terminal/text.cc
  PUBLIC cumulo_case cumulo_service absl::synchronization absl::time
  PRIVATE cumulo_picture cumulo_plan absl::cleanup)

# `cumulo --help` lists the commands in this order.
add_executable(cumulo
  main.cc command_line.cc commands/shared.cc
  commands/run.cc
  commands/check.cc
  commands/sweep.cc
  commands/example.cc
  commands/serve.cc
  commands/submit.cc
  commands/watch.cc
  commands/show.cc
  commands/list.cc
  commands/fetch.cc
  commands/stop.cc
  commands/resume.cc
  commands/delete.cc
  commands/workers.cc)
target_link_libraries(cumulo PRIVATE cumulo_client CLI11::CLI11)

# The CLI only waits for others, and compiles much faster without -O2.
foreach(target cumulo cumulo_client)
  target_compile_options(${target} PRIVATE -Og)
endforeach()
