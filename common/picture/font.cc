#include "common/picture/font.h"

#define STBTT_STATIC
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb/stb_truetype.h>

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>
#include <cmath>

// The font is part of the program, so a worker needs no fonts installed.
asm(".pushsection .rodata\n"
    "cumulo_font: .incbin \"" CUMULO_FONT
    "\"\n"
    ".popsection");
extern "C" [[gnu::visibility("hidden")]] const unsigned char cumulo_font[];

namespace cumulo {
namespace {

class Font {
 public:
  explicit Font(int height) {
    stbtt_InitFont(&info_, cumulo_font, 0);
    scale_ = stbtt_ScaleForPixelHeight(&info_, height);
    int ascent = 0;
    stbtt_GetFontVMetrics(&info_, &ascent, nullptr, nullptr);
    baseline_ = std::lround(ascent * scale_);
  }

  float Advance(char32_t letter) const {
    int advance = 0;
    stbtt_GetCodepointHMetrics(&info_, letter, &advance, nullptr);
    return advance * scale_;
  }

  void Draw(char32_t letter, float pen, Lettering& line) const {
    const int whole_pen = std::floor(pen);
    int width = 0, height = 0, left = 0, top = 0;
    unsigned char* glyph = stbtt_GetCodepointBitmapSubpixel(
        &info_, scale_, scale_, pen - whole_pen, 0, letter, &width, &height, &left, &top);
    for (int i = 0; glyph && i < width * height; ++i) {
      const int x = whole_pen + left + i % width;
      const int y = baseline_ + top + i / width;
      if (x < 0 || x >= line.width || y < 0 || y >= line.height) continue;
      uint8_t& pixel = line.coverage[y * line.width + x];
      pixel = std::max(pixel, glyph[i]);
    }
    stbtt_FreeBitmap(glyph, nullptr);
  }

 private:
  stbtt_fontinfo info_{};
  float scale_ = 0;
  int baseline_ = 0;
};

}  // namespace

Lettering Typeset(const std::string& text, int height, int max_width) {
  const Font font(height);
  std::u32string letters = boost::locale::conv::utf_to_utf<char32_t>(text);
  float width = 0;
  for (const char32_t letter : letters) width += font.Advance(letter);
  if (width > max_width) {
    width += font.Advance(U'…');
    for (; width > max_width && !letters.empty(); letters.pop_back()) {
      width -= font.Advance(letters.back());
    }
    letters += U'…';
  }
  Lettering line{static_cast<int>(std::ceil(width)), height, {}};
  line.coverage.resize(line.width * line.height);
  float pen = 0;
  for (const char32_t letter : letters) {
    font.Draw(letter, pen, line);
    pen += font.Advance(letter);
  }
  return line;
}

}  // namespace cumulo
