cumulo_test(service
  SOURCES address_test.cc files_test.cc http_server_test.cc rpc_status_test.cc security_test.cc
          signals_test.cc
  LIBRARIES cumulo_daemon cumulo_service cumulo_test_support PkgConfig::httplib)
