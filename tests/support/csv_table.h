#pragma once

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

namespace cumulo {

// A CSV file with no quotes in it.
class CsvTable {
 public:
  explicit CsvTable(const std::string& text) {
    for (const absl::string_view line : absl::StrSplit(text, '\n', absl::SkipEmpty())) {
      rows_.push_back(absl::StrSplit(line, ','));
    }
  }

  // An empty cell is NaN. It throws if there is no such column.
  std::vector<double> Column(const std::string& heading) const {
    const size_t index = std::ranges::find(rows_.at(0), heading) - rows_[0].begin();
    std::vector<double> values(rows_.size() - 1);
    for (size_t i = 0; i < values.size(); ++i) {
      if (!absl::SimpleAtod(rows_[i + 1].at(index), &values[i])) values[i] = NAN;
    }
    return values;
  }

 private:
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace cumulo
