cumulo_library(base
  SOURCES status.cc version.cc
  PUBLIC cumulo_proto absl::status absl::statusor absl::strings absl::str_format
  PRIVATE absl::cord)
set_source_files_properties(version.cc PROPERTIES COMPILE_DEFINITIONS CUMULO_VERSION="${PROJECT_VERSION}")

add_subdirectory(case)
add_subdirectory(picture)
add_subdirectory(plan)
add_subdirectory(service)
