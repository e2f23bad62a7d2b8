#include "client/terminal/table.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <utility>

#include "client/terminal/text.h"

namespace cumulo {

void Table::Add(std::vector<std::string> row) {
  widths_.resize(std::max(widths_.size(), row.size()));
  for (size_t column = 0; column < row.size(); ++column) {
    row[column] = Printable(row[column]);
    widths_[column] = std::max(widths_[column], Width(row[column]));
  }
  rows_.push_back(std::move(row));
}

std::string Table::ToString() const {
  std::string text;
  for (const std::vector<std::string>& row : rows_) {
    std::string line;
    for (size_t column = 0; column < row.size(); ++column) {
      const std::string padding(widths_[column] - Width(row[column]), ' ');
      line += (column < first_number_ ? row[column] + padding : padding + row[column]) + "  ";
    }
    absl::StripTrailingAsciiWhitespace(&line);
    text += line + "\n";
  }
  return text;
}

}  // namespace cumulo
