#pragma once

#include <vector>

#include "common/case/formula.h"

namespace cumulo {

// A value that is linear between rows, and level beyond them.
class Curve {
 public:
  Curve() = default;
  // The rows may come in any order. Two at one place make a jump.
  Curve(const v1::Column& places, const v1::Column& values);

  bool empty() const { return rows_.empty(); }
  double operator()(double place) const;
  // Makes it lead back to its first value, one period on.
  void Close(double period);

 private:
  std::vector<std::pair<double, double>> rows_;
};

// A factor in time. Each thread needs its own copy.
class Modulation {
 public:
  // That of a checked boundary at `field`; 1 if it has none.
  static absl::StatusOr<Modulation> Of(const v1::Boundary& boundary, const Parameters& parameters,
                                       const std::string& field);

  // Whether the case gives one.
  bool given() const { return !field_.empty(); }
  const std::string& field() const { return field_; }
  // It may be NaN or infinite.
  double operator()(double seconds);

 private:
  Formula formula_{1};
  Curve curve_;
  double period_ = 0;
  std::string field_;
};

// Which of a modulation's two columns has the times: the first, unless the headings say otherwise.
int TimeColumnOf(const v1::Table& table);

// The path of a boundary's own settings, such as `boundaries.x_min.inlet`.
std::string KindPath(const v1::Boundary& boundary, const std::string& field);

// Null if it has none.
const v1::Modulation* ModulationOf(const v1::Boundary& boundary);

}  // namespace cumulo
