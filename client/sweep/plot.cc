#include "client/sweep/plot.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "client/terminal/text.h"
#include "common/picture/scale.h"

namespace cumulo {
namespace {

// Lengths in pixels.
constexpr int kPanelWidth = 760;
constexpr int kPanelHeight = 260;
constexpr int kAbovePanel = 44;
constexpr int kLegendWidth = 420;
constexpr int kLegendStep = kTextSize + 2 * kGap;
constexpr int kKeyLength = 32;
constexpr int kCapLength = 11;
constexpr double kLineRadius = 1.2;
constexpr double kMarkRadius = 4.5;

// Numbers that differ by more than this factor would crowd at one end of a linear axis.
constexpr double kWidestRatio = 50;

struct Point {
  double x, y;
};

// The values along a side of a panel.
struct Range {
  // Holds the values, with a margin.
  static Range Around(const std::vector<double>& values) {
    if (values.empty()) return {0, 1};
    const auto [low, high] = std::ranges::minmax(values);
    const double margin = std::max(0.06 * (high - low), 1e-4 * std::abs(high));
    return margin > 1e-300 ? Range{low - margin, high + margin} : Range{-1, 1};
  }

  double Offset(double value, int pixels) const {
    return (value - low) / (high - low) * (pixels - 1);
  }

  double low, high;
};

// Where the positions lie along the horizontal axis.
struct Abscissa {
  explicit Abscissa(const std::vector<std::string>& positions) {
    for (const std::string& position : positions) {
      if (const auto number = AsNumber(position)) values.push_back(*number);
    }
    to_scale = values.size() == positions.size() && values.size() > 1;
    if (to_scale) {
      const auto [low, high] = std::ranges::minmax(values);
      to_scale = (low <= 0 || high < kWidestRatio * low) && std::isfinite(2 * (high - low));
    }
    order.resize(positions.size());
    std::iota(order.begin(), order.end(), 0);
    if (to_scale) {
      std::ranges::sort(order, {}, [&](size_t i) { return values[i]; });
      range = Range::Around(values);
    } else {
      values.assign(order.begin(), order.end());
      range = {-0.5, values.size() - 0.5};
    }
  }

  Scale Ticks(const Plot& plot) const {
    Scale scale = Scale::Across(plot.axis, range.low, range.high, kPanelWidth);
    if (to_scale) return scale;
    scale.ticks.clear();
    const size_t stride = 1 + values.size() * kTickSpacing / kPanelWidth;
    const int room = kPanelWidth * stride / values.size() - kGap;
    for (size_t i = 0; i < values.size(); i += stride) {
      scale.ticks.push_back({static_cast<int>(std::lround(range.Offset(values[i], kPanelWidth))),
                             Typeset(plot.positions[i], kTextSize, room)});
    }
    return scale;
  }

  std::vector<double> values;
  std::vector<size_t> order;  // From left to right.
  bool to_scale;
  Range range{};
};

Range RangeOf(const Plot::Panel& panel) {
  std::vector<double> values;
  for (const Plot::Line& line : panel.lines) {
    for (const std::optional<Estimate>& estimate : line) {
      if (!estimate) continue;
      values.push_back(estimate->value - estimate->uncertainty.value_or(0));
      values.push_back(estimate->value + estimate->uncertainty.value_or(0));
    }
  }
  return Range::Around(values);
}

// The colour map's yellow end is too faint on white.
Colour LineColour(size_t index, size_t count) {
  return Viridis(count == 1 ? 0.3f : 0.82f * index / (count - 1));
}

void DrawDisc(Point centre, double radius, Colour colour, Canvas& canvas) {
  for (int y = std::ceil(centre.y - radius); y <= centre.y + radius; ++y) {
    for (int x = std::ceil(centre.x - radius); x <= centre.x + radius; ++x) {
      if (std::hypot(x - centre.x, y - centre.y) <= radius) canvas.Set(x, y, colour);
    }
  }
}

void DrawSegment(Point from, Point to, Colour colour, Canvas& canvas) {
  const int steps = 1 + static_cast<int>(2 * std::hypot(to.x - from.x, to.y - from.y));
  for (int i = 0; i <= steps; ++i) {
    const double part = 1.0 * i / steps;
    DrawDisc({std::lerp(from.x, to.x, part), std::lerp(from.y, to.y, part)}, kLineRadius, colour,
             canvas);
  }
}

void DrawErrorBar(Point centre, int reach, Colour colour, Canvas& canvas) {
  canvas.Fill(centre.x, centre.y - reach, 1, 2 * reach, colour);
  for (const double y : {centre.y - reach, centre.y + reach}) {
    canvas.Fill(centre.x - (kCapLength - 1) / 2.0, y, kCapLength, 1, colour);
  }
}

void DrawLine(const Plot::Line& line, const Abscissa& across, const Range& up, const Frame& frame,
              Colour colour, Canvas& canvas) {
  std::optional<Point> last;
  for (const size_t i : across.order) {
    const std::optional<Estimate>& estimate = line[i];
    if (!estimate) {
      last.reset();
      continue;
    }
    const Point point{frame.left + std::round(across.range.Offset(across.values[i], frame.width)),
                      frame.bottom() - 1 - std::round(up.Offset(estimate->value, frame.height))};
    if (last) DrawSegment(*last, point, colour, canvas);
    DrawDisc(point, kMarkRadius, colour, canvas);
    const double reach = up.Offset(up.low + estimate->uncertainty.value_or(0), frame.height);
    if (reach > kMarkRadius) DrawErrorBar(point, std::lround(reach), colour, canvas);
    last = point;
  }
}

void DrawGrid(const Scale& horizontal, const Scale& vertical, const Frame& frame, Canvas& canvas) {
  for (const Scale::Tick& tick : horizontal.ticks) {
    canvas.Fill(frame.left + tick.offset, frame.top, 1, frame.height, Grey(0.9f));
  }
  for (const Scale::Tick& tick : vertical.ticks) {
    canvas.Fill(frame.left, frame.bottom() - 1 - tick.offset, frame.width, 1, Grey(0.9f));
  }
  canvas.Fill(frame.left, frame.top, 1, frame.height, Grey(kFaintInk));
  canvas.Fill(frame.left, frame.bottom() - 1, frame.width, 1, Grey(kFaintInk));
}

void DrawLegend(const std::vector<Lettering>& names, int left, int top, Canvas& canvas) {
  for (int i = 0; i < std::ssize(names); ++i, top += kLegendStep) {
    const Colour colour = LineColour(i, names.size());
    const double y = top + kTextSize / 2.0;
    DrawSegment({1.0 * left, y}, {1.0 * left + kKeyLength, y}, colour, canvas);
    DrawDisc({left + kKeyLength / 2.0, y}, kMarkRadius, colour, canvas);
    canvas.Write(left + kKeyLength + 2 * kGap, top, names[i], kInk);
  }
}

}  // namespace

absl::StatusOr<std::string> ToPng(const Plot& plot) {
  const Abscissa across(plot.positions);
  const Scale horizontal = across.Ticks(plot);
  std::vector<Scale> verticals;
  int left = kMargin;
  for (const Plot::Panel& panel : plot.panels) {
    const Range up = RangeOf(panel);
    verticals.emplace_back("", up.low, up.high, kPanelHeight, 2 * kTextSize);
    left = std::max(left, kMargin + verticals.back().widest_label + kGap + kTickLength);
  }
  std::vector<Lettering> legend;
  int legend_width = 0;
  for (const std::string& name : plot.legend) {
    legend.push_back(Typeset(name, kTextSize, kLegendWidth));
    legend_width = std::max(legend_width, kKeyLength + 2 * kGap + legend.back().width + kMargin);
  }

  constexpr int kTop = kMargin + kTitleSize + kGap + kTextSize;
  constexpr int kPanelStep = kAbovePanel + kPanelHeight;
  const int height = std::max(kPanelStep * std::ssize(plot.panels) + kScaleHeight,
                              kAbovePanel + kLegendStep * std::ssize(legend));
  const int width = kPanelWidth + kMargin + legend_width;
  Canvas canvas(left + width, kTop + height + kMargin);
  canvas.Write(left, kMargin, Typeset(plot.title, kTitleSize, width), kInk);
  canvas.Write(left, kTop - kTextSize, Typeset(plot.caption, kTextSize, width), kFaintInk);
  DrawLegend(legend, left + kPanelWidth + kMargin, kTop + kAbovePanel, canvas);
  for (int i = 0; i < std::ssize(plot.panels); ++i) {
    const auto& [name, lines] = plot.panels[i];
    const Frame frame{left, kTop + kAbovePanel + i * kPanelStep, kPanelWidth, kPanelHeight};
    canvas.Write(left, frame.top - kTextSize - kGap, Typeset(name, kTextSize, kPanelWidth), kInk);
    DrawGrid(horizontal, verticals[i], frame, canvas);
    DrawBeside(verticals[i], frame, canvas);
    if (i + 1 == std::ssize(plot.panels)) DrawBelow(horizontal, frame, canvas);
    const Range up = RangeOf(plot.panels[i]);
    for (size_t line = 0; line < lines.size(); ++line) {
      DrawLine(lines[line], across, up, frame, LineColour(line, lines.size()), canvas);
    }
  }
  return canvas.ToPng();
}

}  // namespace cumulo
