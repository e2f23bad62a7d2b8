#pragma once

#include <string>
#include <vector>

namespace cumulo {

// Rows of text in aligned columns.
class Table {
 public:
  // Columns from `first_number` on are aligned to the right.
  explicit Table(size_t first_number = std::string::npos) : first_number_(first_number) {}

  // Makes each cell printable. A row may be shorter than the others.
  void Add(std::vector<std::string> row);
  std::string ToString() const;

 private:
  size_t first_number_;
  std::vector<std::vector<std::string>> rows_;
  std::vector<int> widths_;
};

}  // namespace cumulo
