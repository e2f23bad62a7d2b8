#pragma once

#include <absl/functional/function_ref.h>

#include <string>
#include <vector>

#include "cumulo/v1/case.pb.h"

// The files that a case names. Any message of the schema that has a `digest` stands for one, and
// its `file` or `source` says where the user has it.

namespace cumulo {

// A file that a case needs from the blob store.
struct CaseInput {
  std::string field;  // The setting that holds the digest, such as `bodies[0].mesh.digest`.
  std::string digest;
};

std::vector<CaseInput> InputsOf(const v1::Case& spec);

// A file as the user names it.
struct NamedFile {
  std::string setting;  // Such as `bodies[0].mesh`.
  std::string key;      // `file` or `source`.
  std::string path;
};

// `visit` may change the file's digest.
void ForEachFile(v1::Case& spec,
                 absl::FunctionRef<void(const NamedFile&, std::string& digest)> visit);

}  // namespace cumulo
