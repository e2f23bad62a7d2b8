#pragma once

#include <string>
#include <vector>

#include "common/picture/canvas.h"

namespace cumulo {

// Lengths in pixels, which all pictures share.
inline constexpr int kMargin = 28;
inline constexpr int kTitleSize = 26;
inline constexpr int kTextSize = 17;
inline constexpr int kTickLength = 5;
inline constexpr int kTickSpacing = 52;
inline constexpr int kGap = 4;
// From the bottom of a frame to that of its ticks and name.
inline constexpr int kScaleHeight = kTickLength + 2 * (kGap + kTextSize);

// The lightness of text.
inline constexpr float kInk = 0.1f;
inline constexpr float kFaintInk = 0.35f;

// A range of values along a side of a frame, with round numbers marked on it.
struct Scale {
  struct Tick {
    // In pixels from the low end.
    int offset;
    Lettering label;
  };

  // Ticks are at least `spacing` pixels apart, at multiples of 1, 2 or 5 times a power of ten.
  Scale(const std::string& name, double low, double high, int pixels, int spacing);

  // A horizontal scale, whose labels need more room the longer they are.
  static Scale Across(const std::string& name, double low, double high, int pixels);

  Lettering name;
  std::vector<Tick> ticks;
  int widest_label = 0;
};

void DrawBelow(const Scale& scale, const Frame& frame, Canvas& canvas);
void DrawBeside(const Scale& scale, const Frame& frame, Canvas& canvas);

}  // namespace cumulo
