# The stores and the queue are free of gRPC.
compile_protos(records ROOT ${PROJECT_SOURCE_DIR} FOLDER server/store NAMES records)
cumulo_library(store
  SOURCES ${records} store/blob_store.cc store/data_folder.cc store/database.cc store/job_store.cc
          store/job_tables.cc store/schema.cc
  PUBLIC cumulo_requests cumulo_system
  PRIVATE cumulo_log SQLite3::SQLite3)

cumulo_library(queue
  SOURCES queue/fleet.cc queue/job_case.cc queue/job_change.cc queue/job_queue.cc queue/lending.cc
          queue/need.cc queue/notifier.cc queue/scheduler.cc
  PUBLIC cumulo_store
  PRIVATE cumulo_plan)

# Reflection can describe only what is compiled in, and gRPC's own health service has no descriptor.
find_path(GRPC_PROTO_ROOT grpc/health/v1/health.proto
  PATHS ${CMAKE_SYSTEM_PREFIX_PATH} PATH_SUFFIXES share/grpc-proto REQUIRED)
find_library(GRPC_REFLECTION grpc++_reflection REQUIRED)
compile_protos(health ROOT ${GRPC_PROTO_ROOT} FOLDER grpc/health/v1 NAMES health)

cumulo_library(server
  SOURCES ${health} admission.cc housekeeper.cc job_log.cc job_metrics.cc server.cc
          rpc/blob_service.cc rpc/job_service.cc rpc/lease_service.cc rpc/rpc_server.cc
          rpc/front_door.cc rpc/methods.cc rpc/rpc_metrics.cc
  PUBLIC cumulo_daemon cumulo_queue cumulo_service
  PRIVATE ${GRPC_REFLECTION})

add_executable(cumulo-server main.cc)
target_link_libraries(cumulo-server PRIVATE cumulo_server)
