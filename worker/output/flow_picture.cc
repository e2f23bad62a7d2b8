#include "worker/output/flow_picture.h"

#include <absl/strings/str_format.h>

#include <algorithm>
#include <cmath>

#include "common/picture/scale.h"
#include "worker/output/speed_map.h"

namespace cumulo {
namespace {

// Lengths in pixels.
constexpr int kWidestPlot = 1100;
constexpr int kTallestPlot = 640;
constexpr int kThinnestPlot = 60;
constexpr int kPlotTop = 118;
constexpr int kBarWidth = 440;
constexpr int kBarHeight = 14;

// A multiple of the metre, or of the metre a second, that keeps the numbers on a scale short.
struct Unit {
  static Unit For(double si_value) {
    return si_value >= 0.02 ? Unit{"m", 1} : si_value >= 2e-4 ? Unit{"mm", 1e-3} : Unit{"µm", 1e-6};
  }

  const char* name;
  double metres;
};

void DrawColourBar(double top_speed, const Frame& bar, Canvas& canvas) {
  for (int x = 0; x < bar.width; ++x) {
    canvas.Fill(bar.left + x, bar.top, 1, bar.height, Viridis((x + 0.5f) / bar.width));
  }
  const Unit unit = Unit::For(top_speed);
  const std::string name = absl::StrFormat("speed (%s/s)", unit.name);
  DrawBelow(Scale::Across(name, 0, top_speed / unit.metres, bar.width), bar, canvas);
}

// How a slice lies on the page.
class View {
 public:
  explicit View(const Field& slice)
      : slice_(slice),
        normal_(slice.size[2] == 1   ? 2
                : slice.size[1] == 1 ? 1
                                     : 0),
        across_(normal_ == 0 ? 1 : 0),
        up_(normal_ == 2 ? 1 : 2),
        zoom_(std::min(1.0 * kWidestPlot / columns(), 1.0 * kTallestPlot / rows())),
        unit_(Unit::For(std::max(columns(), rows()) * slice.cell_size)) {}

  bool flat() const { return slice_.size[normal_] == 1; }
  int columns() const { return slice_.size[across_]; }
  int rows() const { return slice_.size[up_]; }
  int width() const { return Pixels(across_); }
  int height() const { return Pixels(up_); }

  Scale Horizontal() const {
    return Scale::Across(Name(across_), Start(across_), End(across_), width());
  }
  Scale Vertical() const {
    return {Name(up_), Start(up_), End(up_), height(), std::min(kTickSpacing, height() / 3)};
  }

  std::string Caption(std::string caption) const {
    if (slice_.dimensions == 3) {
      // To a tenth of a cell or better.
      const double precision = std::pow(10, std::floor(std::log10(Cell())) - 1);
      const double middle = Start(normal_) + Cell() / 2;
      absl::StrAppendFormat(&caption, " on the plane %c = %.12g %s", "xyz"[normal_],
                            std::round(middle / precision) * precision + 0.0, unit_.name);
    }
    const bool stretched = zoom_ * std::min(columns(), rows()) < kThinnestPlot;
    return stretched ? caption + ", not to scale" : caption;
  }

 private:
  std::string Name(int axis) const { return absl::StrFormat("%c (%s)", "xyz"[axis], unit_.name); }
  double Cell() const { return slice_.cell_size / unit_.metres; }
  double Start(int axis) const { return slice_.origin[axis] / unit_.metres; }
  double End(int axis) const { return Start(axis) + slice_.size[axis] * Cell(); }
  int Pixels(int axis) const {
    return std::max<int>(kThinnestPlot, std::lround(zoom_ * slice_.size[axis]));
  }

  const Field& slice_;
  int normal_, across_, up_;
  // Pixels a cell.
  double zoom_;
  Unit unit_;
};

absl::StatusOr<std::string> Draw(const Field& slice, const std::string& title,
                                 const std::string& subject, bool with_bar) {
  const View view(slice);
  const size_t cells = slice.cells();
  if (!view.flat() || cells == 0 || slice.velocity.size() != 3 * cells ||
      slice.solid.size() != cells) {
    return absl::InternalError("a picture needs a field that is one cell thick");
  }
  const Scale horizontal = view.Horizontal();
  const Scale vertical = view.Vertical();
  const Lettering caption = Typeset(view.Caption(subject), kTextSize);

  const int left =
      kMargin + std::max(vertical.widest_label, vertical.name.width) + kGap + kTickLength;
  const int room = std::max({view.width(), kBarWidth, caption.width});
  const Frame plot{left + (room - view.width()) / 2, kPlotTop, view.width(), view.height()};
  const Frame bar{left + (room - kBarWidth) / 2, plot.bottom() + kScaleHeight + 20, kBarWidth,
                  kBarHeight};
  Canvas canvas(left + room + horizontal.widest_label / 2 + kMargin,
                (with_bar ? bar : plot).bottom() + kScaleHeight + kMargin);

  SpeedMap map(slice, view.columns(), view.rows());
  if (!with_bar) map.set_top_speed(1);
  map.Paint(plot, canvas);
  DrawBelow(horizontal, plot, canvas);
  DrawBeside(vertical, plot, canvas);
  if (with_bar) DrawColourBar(map.top_speed(), bar, canvas);
  canvas.Write(left, kMargin, Typeset(title.empty() ? "Flow" : title, kTitleSize, room), kInk);
  canvas.Write(left, kMargin + kTitleSize + kGap, caption, kFaintInk);
  return canvas.ToPng();
}

}  // namespace

absl::StatusOr<std::string> FlowPicture(const Field& slice, const std::string& title) {
  return Draw(slice, title, absl::StrFormat("Speed at t = %.5g s", slice.time), true);
}

absl::StatusOr<std::string> GridPicture(const Field& shades, const std::string& title,
                                        const std::string& subject) {
  return Draw(shades, title, subject, false);
}

}  // namespace cumulo
