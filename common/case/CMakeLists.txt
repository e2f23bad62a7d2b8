cumulo_library(case
  SOURCES
    case_file.cc
    check.cc
    check_encoding.cc
    document.cc
    formula.cc
    override.cc
    reader.cc
    rules.cc
    vocabulary.cc
    wording.cc
    writers.cc
  PUBLIC cumulo_base
  PRIVATE absl::cord Boost::headers nlohmann_json::nlohmann_json PkgConfig::muparser PkgConfig::yaml_cpp)
