#pragma once

#include <string>

#include "common/status.h"

namespace cumulo {

// Where a program listens: a host and a port, or a Unix socket.
struct Address {
  // Reads `HOST:PORT`, `[IPV6]:PORT` or `unix:PATH`.
  static absl::StatusOr<Address> Parse(const std::string& text);

  bool is_unix() const { return !socket_path.empty(); }
  // Whether only this machine can reach it.
  bool is_local() const;
  // The form that Parse reads.
  std::string ToString() const;

  std::string host;
  int port = 0;
  std::string socket_path;
};

}  // namespace cumulo
