#pragma once

#include <string>

#include "common/status.h"
#include "cumulo/v1/boundary.pb.h"

namespace cumulo {

// Reads a table of numbers as a spreadsheet saves it: with commas, semicolons, tabs or spaces,
// quotes, decimal commas, empty rows, a title and columns of remarks. The last row of words above
// the numbers names the columns. An error starts with its line.
absl::StatusOr<v1::Table> ParseCsv(const std::string& text);

}  // namespace cumulo
