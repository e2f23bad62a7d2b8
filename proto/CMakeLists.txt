# Messages and services are separate libraries, so that only RPC code links gRPC.

# compile_protos(RESULT [GRPC] ROOT ... FOLDER ... NAMES ...) compiles ROOT/FOLDER/NAME.proto for
# each name, and lists the C++ sources in RESULT.
function(compile_protos result)
  cmake_parse_arguments(PARSE_ARGV 1 arg "GRPC" "ROOT;FOLDER" "NAMES")
  set(generated ${PROJECT_BINARY_DIR}/generated)
  set(sources)
  foreach(name IN LISTS arg_NAMES)
    set(proto ${arg_ROOT}/${arg_FOLDER}/${name}.proto)
    set(stem ${generated}/${arg_FOLDER}/${name})
    set(outputs ${stem}.pb.cc ${stem}.pb.h)
    set(options --cpp_out=${generated})
    if(arg_GRPC)
      list(APPEND outputs ${stem}.grpc.pb.cc ${stem}.grpc.pb.h)
      list(APPEND options --grpc_out=${generated} --plugin=protoc-gen-grpc=${GRPC_CPP_PLUGIN})
    endif()
    add_custom_command(
      OUTPUT ${outputs}
      COMMAND protobuf::protoc -I${arg_ROOT} -I${PROJECT_SOURCE_DIR}/proto ${options} ${proto}
      DEPENDS ${proto}
      COMMENT "Compiling ${name}.proto")
    list(APPEND sources ${outputs})
  endforeach()
  set_source_files_properties(${sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

set(api ROOT ${CMAKE_CURRENT_SOURCE_DIR} FOLDER cumulo/v1)

compile_protos(messages ${api} NAMES boundary case forcing job output particles refinement sample scalar shape summary)
cumulo_library(proto SOURCES ${messages} PUBLIC protobuf::libprotobuf)
target_include_directories(cumulo_proto SYSTEM PUBLIC ${PROJECT_BINARY_DIR}/generated)

compile_protos(requests GRPC ${api} NAMES blob_service job_service lease_service)
set(stubs ${requests})
list(FILTER requests EXCLUDE REGEX "\\.grpc\\.pb\\.")
list(FILTER stubs INCLUDE REGEX "\\.grpc\\.pb\\.")
cumulo_library(requests SOURCES ${requests} PUBLIC cumulo_proto)
cumulo_library(services SOURCES ${stubs} PUBLIC cumulo_requests PkgConfig::grpc)
