#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/status.h"

namespace cumulo {

struct Estimate {
  double value = 0;
  std::optional<double> uncertainty;
};

// Panels of lines with error bars, over one horizontal axis.
struct Plot {
  // An entry for each of `positions`, empty where there is no result.
  using Line = std::vector<std::optional<Estimate>>;
  struct Panel {
    std::string name;
    std::vector<Line> lines;
  };

  std::string title, caption, axis;
  // Numbers are drawn to scale, and anything else at even steps.
  std::vector<std::string> positions;
  // A name for each line, or none.
  std::vector<std::string> legend;
  std::vector<Panel> panels;
};

absl::StatusOr<std::string> ToPng(const Plot& plot);

}  // namespace cumulo
