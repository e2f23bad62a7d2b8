// A CSV table of a profile or a modulation.

#include <algorithm>

#include "common/case/csv.h"
#include "tests/fuzz/fuzzer.h"

namespace cumulo {

absl::Status Fuzz(std::string_view bytes) {
  CUMULO_ASSIGN_OR_RETURN(const v1::Table table, ParseCsv(std::string(bytes)));
  Require(table.columns_size() >= 2, "a table has two columns");
  const int rows = table.columns(0).values_size();
  const auto is_full = [&](const v1::Column& column) { return column.values_size() == rows; };
  Require(rows > 0 && std::ranges::all_of(table.columns(), is_full), "its columns are full");
  return absl::OkStatus();
}

std::vector<std::string> Seeds() {
  return {"Run 7\n\ny,u,note\n(m),(m/s),\n0,1.5,checked\n0.25,-2e3\n# end\n",
          "\"t\";\"f\"\r\n0;1,5\r\n0,25;2\r\n", "# y u\n  0   1.5\n 0.25 -2000\n"};
}

}  // namespace cumulo
