#pragma once

#include <map>
#include <string>

#include "common/case/document.h"
#include "common/status.h"
#include "cumulo/v1/case.pb.h"

namespace cumulo {

// Reads a document's top-level map into a case, led by the schema alone. Faults are CaseErrors.
// `places` gets the place of each setting by its path, up to and including a faulty one.
absl::StatusOr<v1::Case> ReadCase(YamlNode root, std::map<std::string, std::string>& places);

}  // namespace cumulo
