# Third-party libraries, all from the distribution's packages.

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

find_package(absl CONFIG REQUIRED)
find_package(Boost CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
find_package(Eigen3 CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(PNG REQUIRED)
find_package(prometheus-cpp CONFIG REQUIRED)
find_package(Protobuf MODULE REQUIRED)
find_package(pugixml CONFIG REQUIRED)
find_package(spdlog CONFIG REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(TBB CONFIG REQUIRED)
find_package(xsimd CONFIG REQUIRED)
find_package(ZLIB REQUIRED)

pkg_check_modules(grpc REQUIRED IMPORTED_TARGET grpc++)
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)
pkg_check_modules(muparser REQUIRED IMPORTED_TARGET muparser)
pkg_check_modules(tinyobjloader REQUIRED IMPORTED_TARGET tinyobjloader_double)
pkg_check_modules(yaml_cpp REQUIRED IMPORTED_TARGET yaml-cpp)

find_program(GRPC_CPP_PLUGIN grpc_cpp_plugin REQUIRED)
