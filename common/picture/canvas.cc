#include "common/picture/canvas.h"

#include <png.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace cumulo {
namespace {

constexpr int kMapColours = 224;
constexpr int kGreys = 32;

using Rgb = std::array<uint8_t, 3>;

// Viridis (Stéfan van der Walt and Nathaniel Smith, CC0) at 17 even steps.
constexpr std::array<Rgb, 17> kViridis = {{{68, 1, 84},
                                           {72, 24, 106},
                                           {71, 45, 123},
                                           {66, 64, 134},
                                           {59, 82, 139},
                                           {51, 99, 141},
                                           {44, 114, 142},
                                           {38, 130, 142},
                                           {33, 145, 140},
                                           {31, 160, 136},
                                           {40, 174, 128},
                                           {63, 188, 115},
                                           {94, 201, 98},
                                           {132, 212, 75},
                                           {173, 220, 48},
                                           {216, 226, 25},
                                           {253, 231, 37}}};

std::array<Rgb, kMapColours + kGreys> Palette() {
  std::array<Rgb, kMapColours + kGreys> palette{};
  for (int i = 0; i < kMapColours; ++i) {
    const double step = i * (kViridis.size() - 1.0) / (kMapColours - 1);
    const size_t below = std::min<size_t>(step, kViridis.size() - 2);
    for (int channel = 0; channel < 3; ++channel) {
      palette[i][channel] = std::lround(
          std::lerp(kViridis[below][channel], kViridis[below + 1][channel], step - below));
    }
  }
  for (int i = 0; i < kGreys; ++i) palette[kMapColours + i].fill(255 * i / (kGreys - 1));
  return palette;
}

// Which of `count` equal parts of 0 to 1 holds `value`; the first for NaN.
int Level(float value, int count) {
  return value > 0 ? static_cast<int>(std::min(value * count, count - 1.0f)) : 0;
}

}  // namespace

Colour Viridis(float value) { return Level(value, kMapColours); }
Colour Grey(float lightness) { return kMapColours + Level(lightness, kGreys); }

Canvas::Canvas(int width, int height)
    : width_(width), height_(height), pixels_(width * height, Grey(1)) {}

void Canvas::Fill(int left, int top, int width, int height, Colour colour) {
  for (int y = top; y < top + height; ++y) {
    for (int x = left; x < left + width; ++x) Set(x, y, colour);
  }
}

void Canvas::Write(int left, int top, const Lettering& text, float lightness) {
  for (int i = 0; i < text.width * text.height; ++i) {
    if (text.coverage[i] == 0) continue;
    const Colour colour = Grey(std::lerp(1.0f, lightness, text.coverage[i] / 255.0f));
    Set(left + i % text.width, top + i / text.width, colour);
  }
}

absl::StatusOr<std::string> Canvas::ToPng() const {
  const auto palette = Palette();
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = width_;
  image.height = height_;
  image.format = PNG_FORMAT_RGB_COLORMAP;
  image.flags = PNG_IMAGE_FLAG_FAST;
  image.colormap_entries = palette.size();
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string png(size, '\0');
  if (!png_image_write_to_memory(&image, png.data(), &size, 0, pixels_.data(), 0, palette.data())) {
    return absl::InternalError(std::string("cannot encode a picture: ") + image.message);
  }
  png.resize(size);
  return png;
}

}  // namespace cumulo
