#include "worker/output/csv.h"

#include <cmath>

namespace cumulo {

// Adding zero turns -0 into 0.
std::string CsvNumber(double value) {
  return std::isfinite(value) ? ShortestText(value + 0.0) : "";
}

}  // namespace cumulo
