#pragma once

#include <string>

#include "common/status.h"
#include "worker/output/field.h"

namespace cumulo {

// A PNG file of the speed on a slice: a field that is one cell thick along one axis.
absl::StatusOr<std::string> FlowPicture(const Field& slice, const std::string& title);

// The same of the cells alone, before there is a flow.
absl::StatusOr<std::string> GridPicture(Field slice, const std::string& title);

}  // namespace cumulo
