#pragma once

#include <string>
#include <vector>

#include "cumulo/v1/case.pb.h"

namespace cumulo {

// A file that a case needs from the blob store.
struct CaseInput {
  std::string field;  // The setting that holds the digest, such as `bodies[0].mesh.digest`.
  std::string digest;
};

std::vector<CaseInput> InputsOf(const v1::Case& spec);

}  // namespace cumulo
