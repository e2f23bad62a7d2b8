#include "common/service/case_inputs.h"

#include <absl/strings/str_cat.h>

namespace cumulo {

std::vector<CaseInput> InputsOf(const v1::Case& spec) {
  std::vector<CaseInput> inputs;
  for (int i = 0; i < spec.bodies_size(); ++i) {
    if (!spec.bodies(i).has_mesh()) continue;
    inputs.push_back({absl::StrCat("bodies[", i, "].mesh.digest"), spec.bodies(i).mesh().digest()});
  }
  return inputs;
}

}  // namespace cumulo
