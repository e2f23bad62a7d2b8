#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace cumulo {

// One line of text, as how much of each pixel it covers (0 to 255), row by row from the top.
struct Lettering {
  int width = 0;
  int height = 0;
  std::vector<uint8_t> coverage;
};

// Sets UTF-8 text in DejaVu Sans, on a line `height` pixels high. Text that is wider than
// `max_width` is cut short with an ellipsis.
Lettering Typeset(const std::string& text, int height, int max_width = 1000);

}  // namespace cumulo
