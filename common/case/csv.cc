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
#include <set>
#include <span>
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

// A spreadsheet's error values, such as #N/A and #DIV/0!, are none.
bool IsComment(const std::string& text) {
  static const std::regex error_value("^#(N/A|[A-Z/0]+[!?])");
  return text.starts_with('#') && !std::regex_search(text.substr(0, 16), error_value);
}

// The first separator that makes some row two or more numbers.
std::vector<Row> SplitRows(const std::vector<std::string>& lines) {
  std::vector<Row> rows(lines.size());
  for (const char separator : {'\t', ';', '|', ',', ' '}) {
    bool fits = false;
    for (size_t i = 0; i < lines.size(); ++i) {
      rows[i] = IsComment(lines[i]) && fits ? Row() : SplitRow(lines[i], separator);
      fits |= std::ranges::count_if(rows[i], IsNumber) >= 2;
    }
    if (fits) return rows;
  }
  return {};
}

std::vector<size_t> PlacesOfNumbers(const Row& row) {
  std::vector<size_t> places;
  for (size_t i = 0; i < row.size(); ++i) {
    if (IsNumber(row[i])) places.push_back(i);
  }
  return places;
}

// The numbers start at the first row that is like their last, or at a faulty one just above it.
std::optional<size_t> FindFirstRow(const std::vector<Row>& rows) {
  const auto last = std::find_if(rows.rbegin(), rows.rend(),
                                 [](const Row& row) { return PlacesOfNumbers(row).size() >= 2; });
  if (last == rows.rend()) return std::nullopt;
  size_t first = std::ranges::find(rows, PlacesOfNumbers(*last), PlacesOfNumbers) - rows.begin();
  for (size_t i = first; i-- > 0;) {
    if (rows[i].empty()) continue;
    if (IsComment(rows[i][0]) || std::ranges::none_of(rows[i], IsNumber)) break;
    first = i;
  }
  return first;
}

// A column with no digit in it is empty, or holds remarks.
std::vector<size_t> FindColumns(std::span<const Row> rows) {
  std::set<size_t> columns;
  for (const Row& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) {
      if (std::ranges::any_of(row[i], absl::ascii_isdigit)) columns.insert(i);
    }
  }
  return {columns.begin(), columns.end()};
}

// Its cells in those columns, as far as it goes.
Row Pick(const Row& row, const std::vector<size_t>& columns) {
  Row picked;
  for (const size_t column : columns) {
    if (column < row.size()) picked.push_back(row[column]);
  }
  return picked;
}

// The nearest row above the numbers that has a name for each column, passing over a row of units.
Row FindHeadings(std::span<const Row> above, const std::vector<size_t>& columns) {
  const auto is_unit = [](const std::string& cell) {
    static const std::regex unit(R"([\[(].*|m|s|m/s|-|)");
    return std::regex_match(cell, unit);
  };
  for (size_t i = above.size(); i-- > 0;) {
    Row row = above[i];
    if (!row.empty() && row[0] == "#") row.erase(row.begin());
    if (!row.empty())
      row[0] = std::string(absl::StripAsciiWhitespace(absl::StripPrefix(row[0], "#")));
    row = Pick(row, columns);
    if (row.size() == columns.size() && !std::ranges::all_of(row, is_unit)) return row;
  }
  return Row(columns.size());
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
  const std::vector<Row> rows = SplitRows(absl::StrSplit(plain, '\n'));
  const std::optional<size_t> first = FindFirstRow(rows);
  if (!first) return absl::InvalidArgumentError("1: no row is two or more numbers");
  const std::vector<size_t> columns = FindColumns(std::span(rows).subspan(*first));

  v1::Table table;
  for (const std::string& name : FindHeadings(std::span(rows).first(*first), columns))
    table.add_columns()->set_name(ValidUtf8(name));
  std::optional<std::string> doubt;
  bool has_decimal_commas = false;
  for (size_t i = *first; i < rows.size(); ++i) {
    if (rows[i].empty()) continue;
    const Row row = Pick(rows[i], columns);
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
