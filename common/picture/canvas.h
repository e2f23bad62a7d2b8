#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "common/picture/font.h"
#include "common/status.h"

namespace cumulo {

// An entry of the palette, which holds a colour map and greys. One byte a pixel makes a PNG file
// small, and quick to compress.
using Colour = uint8_t;

// The viridis colour map, from 0 to 1.
Colour Viridis(float value);
// From black at 0 to white at 1.
Colour Grey(float lightness);

// A rectangle of pixels.
struct Frame {
  int right() const { return left + width; }
  int bottom() const { return top + height; }

  int left = 0, top = 0, width = 0, height = 0;
};

// A white picture to draw on, with y downwards. What falls outside it is dropped.
class Canvas {
 public:
  Canvas(int width, int height);

  void Set(int x, int y, Colour colour) {
    if (x >= 0 && x < width_ && y >= 0 && y < height_) pixels_[y * width_ + x] = colour;
  }
  void Fill(int left, int top, int width, int height, Colour colour);
  // Draws text over white, in a grey of the given lightness.
  void Write(int left, int top, const Lettering& text, float lightness);

  absl::StatusOr<std::string> ToPng() const;

 private:
  int width_, height_;
  std::vector<Colour> pixels_;
};

}  // namespace cumulo
