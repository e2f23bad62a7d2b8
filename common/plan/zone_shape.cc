#include "common/plan/zone_shape.h"

#include <limits>

namespace cumulo {
namespace {

// The share of a stretch of this length, about `middle`, that lies between two ends.
double Overlap(double middle, double length, double low, double high) {
  const double inside = std::min(high - middle, length / 2) - std::max(low - middle, -length / 2);
  return std::max(inside / length, 0.);
}

}  // namespace

ZoneShape::ZoneShape(const v1::Zone& zone, const Lattice& lattice)
    : domain_(lattice.domain), dimensions_(lattice.dimensions), cell_size_(lattice.cell_size) {
  const auto set_round = [&](Kind kind, const auto& shape) {
    kind_ = kind;
    center_ = Vec3::From(shape.center());
    radius_ = shape.radius();
  };
  if (zone.has_sphere()) set_round(kSphere, zone.sphere());
  if (zone.has_cylinder()) {
    set_round(kCylinder, zone.cylinder());
    axis_ = Normalized(Vec3::From(zone.cylinder().axis()));
    length_ = zone.cylinder().has_length() ? zone.cylinder().length() : kEndless;
  }
  if (zone.has_actuator_disc()) {
    const v1::ActuatorDisc& disc = zone.actuator_disc();
    set_round(kCylinder, disc);
    axis_ = Normalized(Vec3::From(disc.axis()));
    length_ = disc.thickness();
    inner_radius_ = disc.inner_radius();
  }
  bounds_ = {Vec3::From(zone.box().min()), Vec3::From(zone.box().max())};
  if (kind_ != kBox) SetRoundBounds();
}

void ZoneShape::SetRoundBounds() {
  for (int axis = 0; axis < 3; ++axis) {
    const double lean = std::abs(axis_[axis]);
    const double reach =
        (lean > 0 ? lean * length_ / 2 : 0) + radius_ * std::sqrt(std::max(1 - lean * lean, 0.));
    bounds_.min[axis] = center_[axis] - reach;
    bounds_.max[axis] = center_[axis] + reach;
  }
}

double ZoneShape::Share(const Vec3& center, double edge) const {
  double share = 1;
  if (kind_ == kBox) {
    for (int axis = 0; axis < dimensions_; ++axis) {
      share *= Overlap(center[axis], edge, bounds_.min[axis], bounds_.max[axis]);
    }
    return share;
  }
  const double along = Dot(center - center_, axis_);
  if (kind_ == kCylinder) share = Overlap(along, edge, -length_ / 2, length_ / 2);
  return share * Overlap(Norm(center - center_ - along * axis_), edge,
                         inner_radius_ > 0 ? inner_radius_ : -radius_, radius_);
}

std::vector<Vec3> ZoneShape::Ways() const {
  // What lies outside the domain is no part of the way.
  const auto inside = [&](int axis) {
    return std::min(bounds_.max[axis], domain_.max[axis]) -
           std::max(bounds_.min[axis], domain_.min[axis]);
  };
  std::vector<Vec3> ways;
  for (int axis = 0; axis < dimensions_; ++axis) {
    const bool along = kind_ == kBox || (std::abs(axis_[axis]) == 1 && std::isfinite(length_));
    if (along && inside(axis) > 0) ways.push_back(Vec3::Unit(axis) / inside(axis));
  }
  if (ways.empty() && kind_ == kCylinder && std::isfinite(length_)) ways.push_back(axis_ / length_);
  return ways;
}

CellBox CellsTouching(const Bounds& bounds, const Lattice& lattice) {
  CellBox box = {{}, {1, 1, 1}};
  const Vec3 low = lattice.Coordinates(bounds.min), high = lattice.Coordinates(bounds.max);
  for (int axis = 0; axis < lattice.dimensions; ++axis) {
    const double size = lattice.size[axis];
    const bool spans = low[axis] < -0.499 && high[axis] > size - 0.501;
    const bool wraps = lattice.periodic[axis] && !spans && high[axis] - low[axis] <= size;
    const double margin = wraps ? size : 0;
    box.first[axis] = static_cast<int>(std::clamp(std::floor(low[axis]), -margin, size + margin));
    box.size[axis] =
        static_cast<int>(std::clamp(std::ceil(high[axis]) + 1, -margin, size + margin)) -
        box.first[axis];
  }
  return box;
}

}  // namespace cumulo
