#pragma once

#include <string>

#include "common/status.h"
#include "worker/output/field.h"

namespace cumulo {

// A PNG file of the speed on a slice: a field that is one cell thick along one axis.
absl::StatusOr<std::string> FlowPicture(const Field& slice, const std::string& title);

// The same with no scale, of speeds from 0 to 1 that stand for something else.
absl::StatusOr<std::string> GridPicture(const Field& shades, const std::string& title,
                                        const std::string& subject);

}  // namespace cumulo
