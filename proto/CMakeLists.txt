# Messages and services are separate libraries, so that only RPC code links gRPC.

set(generated ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})

# Compiles cumulo/v1/NAME.proto for each name, and lists the C++ sources in `result`.
function(compile_protos result)
  cmake_parse_arguments(PARSE_ARGV 1 arg "GRPC" "" "NAMES")
  foreach(name IN LISTS arg_NAMES)
    set(proto ${CMAKE_CURRENT_SOURCE_DIR}/cumulo/v1/${name}.proto)
    set(stem ${generated}/cumulo/v1/${name})
    set(outputs ${stem}.pb.cc ${stem}.pb.h)
    set(options --cpp_out=${generated})
    if(arg_GRPC)
      list(APPEND outputs ${stem}.grpc.pb.cc ${stem}.grpc.pb.h)
      list(APPEND options --grpc_out=${generated} --plugin=protoc-gen-grpc=${GRPC_CPP_PLUGIN})
    endif()
    add_custom_command(
      OUTPUT ${outputs}
      COMMAND protobuf::protoc -I${CMAKE_CURRENT_SOURCE_DIR} ${options} ${proto}
      DEPENDS ${proto}
      COMMENT "Compiling ${name}.proto")
    list(APPEND sources ${outputs})
  endforeach()
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

compile_protos(messages NAMES case job sample summary)
cumulo_library(proto SOURCES ${messages} PUBLIC protobuf::libprotobuf)
target_include_directories(cumulo_proto SYSTEM PUBLIC ${generated})

compile_protos(services GRPC NAMES blob_service job_service)
cumulo_library(services SOURCES ${services} PUBLIC cumulo_proto PkgConfig::grpc)
