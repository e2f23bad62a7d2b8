#pragma once

#include <vector>

#include "common/picture/canvas.h"
#include "worker/output/field.h"

namespace cumulo {

// The speed and the solids on a slice, which can be painted at any size.
class SpeedMap {
 public:
  // `columns` times `rows` are the slice's cells.
  SpeedMap(const Field& slice, int columns, int rows);

  // The speed at the top of the colour map: the highest, or 1 m/s in a fluid at rest.
  float top_speed() const { return top_speed_; }
  void set_top_speed(float speed) { top_speed_ = speed; }
  // The first row goes at the bottom.
  void Paint(const Frame& frame, Canvas& canvas) const;

 private:
  // A cell, or a weighted sum of cells. Solid adds no speed.
  struct Blend {
    float speed = 0;
    float solid = 0;
  };

  int columns_, rows_;
  std::vector<Blend> cells_;
  float top_speed_ = 0;
};

}  // namespace cumulo
