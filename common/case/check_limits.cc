#include "common/case/check_limits.h"

#include <absl/strings/str_cat.h>

#include "common/limits.h"

namespace cumulo {

absl::Status CheckCount(const std::string& field, size_t count, size_t most) {
  if (count <= most) return absl::OkStatus();
  return CaseError(
      field, absl::StrCat("has ", count, " entries, past the limit of ", most, "; use fewer"));
}

absl::Status CheckCounts(const v1::Case& spec) {
  CUMULO_RETURN_IF_ERROR(CheckCount("parameters", spec.parameters().size(), kMostParameters));
  CUMULO_RETURN_IF_ERROR(CheckCount("bodies", spec.bodies_size(), kMostBodies));
  CUMULO_RETURN_IF_ERROR(CheckCount("scalars", spec.scalars_size(), kMostScalars));
  CUMULO_RETURN_IF_ERROR(CheckCount("zones", spec.zones_size(), kMostZones));
  CUMULO_RETURN_IF_ERROR(CheckCount("refinement", spec.refinement_size(), kMostRefinements));
  return CheckCount("probes", spec.probes_size(), kMostProbes);
}

}  // namespace cumulo
