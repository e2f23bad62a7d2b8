# What is shared by the server, the worker and the CLI. The first library is free of gRPC.
cumulo_library(system
  SOURCES address.cc digest.cc files.cc result_name.cc signals.cc
  PUBLIC cumulo_base absl::function_ref Threads::Threads
  PRIVATE OpenSSL::Crypto)

cumulo_library(service
  SOURCES blob_client.cc channel.cc rpc_status.cc
  PUBLIC cumulo_system cumulo_services)
