#pragma once

#include <cstddef>
#include <string>

#include "common/status.h"
#include "cumulo/v1/case.pb.h"

namespace cumulo {

// A CaseError if the list or map in `field` has more than `most` entries.
absl::Status CheckCount(const std::string& field, size_t count, size_t most);

// The same, for each list of a case that has a limit.
absl::Status CheckCounts(const v1::Case& spec);

}  // namespace cumulo
