#include "common/picture/scale.h"

#include <absl/strings/str_format.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <cmath>

namespace cumulo {

Scale::Scale(const std::string& name, double low, double high, int pixels, int spacing)
    : name(Typeset(name, kTextSize)) {
  const double least = (high - low) * spacing / pixels;
  const double power = std::pow(10, std::floor(std::log10(least)));
  const double step = power * (least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
  const double first = std::ceil(low / step - 1e-6);
  for (int i = 0; i <= pixels / spacing && (first + i) * step <= high + 1e-6 * step; ++i) {
    const double value = (first + i) * step;
    const std::string text = absl::StrFormat("%.12g", value);
    ticks.push_back({static_cast<int>(std::lround((value - low) / (high - low) * (pixels - 1))),
                     Typeset(absl::StrReplaceAll(text, {{"-", "−"}}), kTextSize)});
    widest_label = std::max(widest_label, ticks.back().label.width);
  }
}

Scale Scale::Across(const std::string& name, double low, double high, int pixels) {
  const int spacing = std::min(kTickSpacing, pixels / 3);
  const Scale trial(name, low, high, pixels, spacing);
  return {name, low, high, pixels, std::max(spacing, trial.widest_label + 16)};
}

void DrawBelow(const Scale& scale, const Frame& frame, Canvas& canvas) {
  const int labels_top = frame.bottom() + kTickLength + kGap;
  for (const auto& [offset, label] : scale.ticks) {
    canvas.Fill(frame.left + offset, frame.bottom(), 1, kTickLength, Grey(kFaintInk));
    canvas.Write(frame.left + offset - label.width / 2, labels_top, label, kFaintInk);
  }
  canvas.Write(frame.left + (frame.width - scale.name.width) / 2, labels_top + kTextSize + kGap,
               scale.name, kInk);
}

void DrawBeside(const Scale& scale, const Frame& frame, Canvas& canvas) {
  const int labels_right = frame.left - kTickLength - kGap;
  for (const auto& [offset, label] : scale.ticks) {
    const int y = frame.bottom() - 1 - offset;
    canvas.Fill(frame.left - kTickLength, y, kTickLength, 1, Grey(kFaintInk));
    canvas.Write(labels_right - label.width, y - kTextSize / 2, label, kFaintInk);
  }
  canvas.Write(labels_right - scale.name.width, frame.top - 3 * kTextSize / 2 - kGap, scale.name,
               kInk);
}

}  // namespace cumulo
