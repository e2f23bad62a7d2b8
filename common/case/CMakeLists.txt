cumulo_library(case
  SOURCES
    case_file.cc
    check.cc
    check_boundary.cc
    check_encoding.cc
    check_forcing.cc
    check_gauges.cc
    check_output.cc
    check_solver.cc
    check_limits.cc
    csv.cc
    document.cc
    forcing_defaults.cc
    formula.cc
    frame.cc
    modulation.cc
    override.cc
    point_sets.cc
    reader.cc
    rules.cc
    surroundings.cc
    velocity_profile.cc
    vocabulary.cc
    wording.cc
    writers.cc
  PUBLIC cumulo_base
  PRIVATE absl::cord Boost::headers nlohmann_json::nlohmann_json PkgConfig::muparser PkgConfig::yaml_cpp)
