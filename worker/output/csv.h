#pragma once

#include <string>

#include "common/case/wording.h"

namespace cumulo {

// With all its digits, or empty if it is not finite.
std::string CsvNumber(double value);

}  // namespace cumulo
