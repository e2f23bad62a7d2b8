#pragma once

#include <string_view>

#include "common/service/gate.h"

namespace cumulo {

// An RPC, and who may call it on a server that authenticates.
struct Method {
  std::string_view path;  // Such as `/cumulo.v1.JobService/GetJob`.
  Roles roles;
  bool is_public = false;  // Whether it needs no role at all.

  // Such as `GetJob`.
  std::string name() const { return std::string(path.substr(path.rfind('/') + 1)); }
};

// Any path that is not listed is the method `unknown`, which is open to no role.
const Method& FindMethod(std::string_view path);

}  // namespace cumulo
