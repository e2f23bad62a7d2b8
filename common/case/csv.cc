#include "common/case/csv.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <boost/tokenizer.hpp>
#include <cmath>
#include <optional>
#include <regex>
#include <vector>

#include "common/case/wording.h"

namespace cumulo {
namespace {

using Row = std::vector<std::string>;

Row SplitRow(const std::string& line, char separator) {
  const boost::escaped_list_separator<char> rule("", std::string(1, separator), "\"");
  Row cells;
  for (const std::string& cell : boost::tokenizer(line, rule)) {
    cells.emplace_back(absl::StripAsciiWhitespace(cell));
    if (separator == ' ' && cells.back().empty()) cells.pop_back();
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

std::optional<double> ToNumber(const std::string& cell) {
  double number = 0;
  const std::string plain = absl::StrReplaceAll(cell, {{",", "."}, {"−", "-"}});
  return absl::SimpleAtod(plain, &number) && std::isfinite(number) ? std::optional(number)
                                                                   : std::nullopt;
}

bool IsNumber(const std::string& cell) { return ToNumber(cell).has_value(); }

// The first separator that makes some row two or more numbers.
std::vector<Row> SplitRows(const std::vector<std::string>& lines) {
  std::vector<Row> rows(lines.size());
  for (const char separator : {'\t', ';', '|', ',', ' '}) {
    bool fits = false;
    for (size_t i = 0; i < lines.size(); ++i) {
      rows[i] = absl::StartsWith(lines[i], "#") && fits ? Row() : SplitRow(lines[i], separator);
      fits |= std::ranges::count_if(rows[i], IsNumber) >= 2;
    }
    if (fits) return rows;
  }
  return {};
}

// Spreadsheets may leave columns empty on the left.
void DropEmptyColumns(std::vector<Row>& rows, size_t first) {
  const auto indent =
      std::ranges::find_if_not(rows[first], &std::string::empty) - rows[first].begin();
  for (Row& row : rows) {
    const auto end = row.begin() + std::min<ptrdiff_t>(indent, std::ssize(row));
    if (std::all_of(row.begin(), end, std::mem_fn(&std::string::empty)))
      row.erase(row.begin(), end);
  }
}

// The nearest row above the numbers that has a name for each column, passing over a row of units.
Row FindHeadings(const std::vector<Row>& rows, size_t first) {
  for (size_t i = first; i-- > 0;) {
    Row row = rows[i];
    if (!row.empty())
      row[0] = std::string(absl::StripAsciiWhitespace(absl::StripPrefix(row[0], "#")));
    if (!row.empty() && row[0].empty()) row.erase(row.begin());
    const auto is_unit = [](const std::string& cell) {
      static const std::regex unit(R"([\[(].*|m|s|m/s|-|)");
      return std::regex_match(cell, unit);
    };
    if (row.size() == rows[first].size() && !std::ranges::all_of(row, is_unit)) return row;
  }
  return Row(rows[first].size());
}

// Such as 1,234, which is a thousand in some countries and about one in others.
bool MayBeThousands(const std::string& cell) {
  static const std::regex thousands(R"([-+]?[1-9]\d{0,2},\d{3})");
  return std::regex_match(cell, thousands);
}

}  // namespace

absl::StatusOr<v1::Table> ParseCsv(const std::string& text) {
  if (absl::StrContains(text, '\0')) {
    return absl::InvalidArgumentError("1: this is not UTF-8 text; save the table as CSV in UTF-8");
  }
  const std::string plain = absl::StrReplaceAll(
      text, {{"\xEF\xBB\xBF", ""}, {"\r\n", "\n"}, {"\r", "\n"}, {"\xC2\xA0", " "}});
  std::vector<Row> rows = SplitRows(absl::StrSplit(plain, '\n'));
  const size_t first =
      std::ranges::find_if(rows,
                           [](const Row& row) {
                             return std::ranges::count_if(row, IsNumber) >= 2 &&
                                    std::ranges::all_of(row, [](const std::string& cell) {
                                      return cell.empty() || IsNumber(cell);
                                    });
                           }) -
      rows.begin();
  if (first == rows.size()) return absl::InvalidArgumentError("1: no row is two or more numbers");
  DropEmptyColumns(rows, first);

  v1::Table table;
  for (const std::string& name : FindHeadings(rows, first))
    table.add_columns()->set_name(ValidUtf8(name));
  std::optional<std::string> doubt;
  bool has_decimal_commas = false;
  for (size_t i = first; i < rows.size(); ++i) {
    const Row& row = rows[i];
    if (row.empty()) continue;
    if (std::ssize(row) != table.columns_size()) {
      return absl::InvalidArgumentError(absl::StrCat(i + 1, ": expected ", table.columns_size(),
                                                     " numbers, but found ", row.size(),
                                                     " values"));
    }
    for (int column = 0; column < table.columns_size(); ++column) {
      const std::string& cell = row[column];
      if (!IsNumber(cell)) {
        return absl::InvalidArgumentError(
            absl::StrCat(i + 1, ": ", QuotedExcerpt(cell), " is not a number"));
      }
      table.mutable_columns(column)->add_values(*ToNumber(cell));
      if (!absl::StrContains(cell, ',')) continue;
      if (!MayBeThousands(cell)) {
        has_decimal_commas = true;
      } else if (!doubt) {
        doubt = absl::StrCat(i + 1, ": ", cell, " is ambiguous; ", kDecimalPointAdvice);
      }
    }
  }
  if (doubt && !has_decimal_commas) return absl::InvalidArgumentError(*doubt);
  return table;
}

}  // namespace cumulo
