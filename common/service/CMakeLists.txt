# What the server, the worker and the CLI share. The first library is free of gRPC.
cumulo_library(system
  SOURCES address.cc case_inputs.cc digest.cc files.cc result_name.cc signals.cc
  PUBLIC cumulo_base absl::function_ref Threads::Threads
  PRIVATE OpenSSL::Crypto)

cumulo_library(security
  SOURCES credentials.cc gate.cc security_flags.cc tls.cc tokens.cc
  PUBLIC cumulo_system
  PRIVATE OpenSSL::SSL)

cumulo_library(service
  SOURCES blob_client.cc channel.cc request_limits.cc rpc_status.cc
  PUBLIC cumulo_security cumulo_services)

cumulo_library(log SOURCES log.cc PRIVATE absl::strings spdlog::spdlog)

# What the two programs that run unattended share.
cumulo_library(daemon
  SOURCES daemon.cc http_server.cc
  PUBLIC cumulo_log cumulo_security prometheus-cpp::core
  PRIVATE absl::synchronization CLI11::CLI11 PkgConfig::grpc PkgConfig::httplib)
