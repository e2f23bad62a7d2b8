#include "worker/output/speed_map.h"

#include <algorithm>
#include <cmath>

namespace cumulo {
namespace {

constexpr float kSolidLightness = 0.75f;

// A cell's share of a pixel.
struct Tap {
  int cell;
  float weight;
};

// A tent filter along one axis. It interpolates between large cells and averages small ones.
struct Filter {
  Filter(int cells, int pixels) : radius(std::max(1.0, 1.0 * cells / pixels)), taps(pixels) {
    for (int pixel = 0; pixel < pixels; ++pixel) {
      const double centre = (pixel + 0.5) * cells / pixels - 0.5;
      float sum = 0;
      for (int cell = std::ceil(centre - radius); cell < centre + radius; ++cell) {
        const float weight = radius - std::abs(cell - centre);
        taps[pixel].push_back({std::clamp(cell, 0, cells - 1), weight});
        sum += weight;
      }
      for (Tap& tap : taps[pixel]) tap.weight /= sum;
    }
  }

  // In cells.
  double radius;
  // By pixel.
  std::vector<std::vector<Tap>> taps;
};

}  // namespace

SpeedMap::SpeedMap(const Field& slice, int columns, int rows)
    : columns_(columns), rows_(rows), cells_(slice.cells()) {
  for (size_t i = 0; i < cells_.size(); ++i) {
    const float* u = &slice.velocity[3 * i];
    const float speed = std::hypot(u[0], u[1], u[2]);
    cells_[i] = slice.solid[i] ? Blend{0, 1} : Blend{std::isfinite(speed) ? speed : 0, 0};
    top_speed_ = std::max(top_speed_, cells_[i].speed);
  }
  if (top_speed_ == 0) top_speed_ = 1;
}

void SpeedMap::Paint(const Frame& frame, Canvas& canvas) const {
  const Filter across(columns_, frame.width);
  const Filter up(rows_, frame.height);
  // Just under what a sheet of single cells gives its nearest pixel, so that none vanishes.
  const float least_solid = 0.48 / std::max(across.radius, up.radius);
  const Colour solid = Grey(kSolidLightness);
  const auto add = [](Blend& sum, const Blend& cell, float weight) {
    sum.speed += weight * cell.speed;
    sum.solid += weight * cell.solid;
  };
  for (int y = 0; y < frame.height; ++y) {
    std::vector<Blend> row(columns_);
    for (const Tap& tap : up.taps[y]) {
      const Blend* cells = &cells_[static_cast<size_t>(tap.cell) * columns_];
      for (int i = 0; i < columns_; ++i) add(row[i], cells[i], tap.weight);
    }
    for (int x = 0; x < frame.width; ++x) {
      Blend pixel;
      for (const Tap& tap : across.taps[x]) add(pixel, row[tap.cell], tap.weight);
      canvas.Set(frame.left + x, frame.bottom() - 1 - y,
                 pixel.solid > least_solid
                     ? solid
                     : Viridis(pixel.speed / ((1 - pixel.solid) * top_speed_)));
    }
  }
}

}  // namespace cumulo
