#include "worker/geometry/primitives.h"

#include <numbers>
#include <utility>
#include <vector>

#include "worker/geometry/interval.h"

namespace cumulo {
namespace {

struct Segment {
  Vec3 from, to;
};
using Wires = std::vector<Segment>;

void AddEdges(const Bounds& box, Wires& wires) {
  for (int corner = 0; corner < 8; ++corner) {
    for (int bit : {1, 2, 4}) {
      if ((corner & bit) == 0) wires.push_back({Corner(box, corner), Corner(box, corner | bit)});
    }
  }
}

Wires Circle(const Vec3& center, const Vec3& normal, double radius) {
  constexpr int kSides = 1024;  // The polygon lacks 6e-6 of the circle's area.
  const Vec3 u = Normalized(Cross(normal, Vec3::Unit(std::abs(normal.x) < 0.5 ? 0 : 1)));
  const Vec3 v = Cross(normal, u);
  Wires wires;
  Vec3 last = center + radius * u;
  for (int side = 1; side <= kSides; ++side) {
    const double angle = 2 * std::numbers::pi * side / kSides;
    const Vec3 next = center + radius * (std::cos(angle) * u + std::sin(angle) * v);
    wires.push_back({std::exchange(last, next), next});
  }
  return wires;
}

// The values of t for which origin + t * direction is within `radius` of zero.
Interval ClipToBall(const Vec3& origin, const Vec3& direction, double radius) {
  const double square = Dot(direction, direction);
  if (square == 0) return Norm(origin) <= radius ? kWholeLine : Interval();
  const double nearest = -Dot(origin, direction) / square;
  const double miss = Norm(origin + nearest * direction);
  if (miss > radius) return {};
  const double half = std::sqrt((radius - miss) * (radius + miss) / square);
  return {nearest - half, nearest + half};
}

// A shape that meets every line in one interval.
class Convex : public Shape {
 public:
  explicit Convex(double tolerance) : tolerance_(tolerance) {}

  Bounds bounds() const final { return Grown(ExactBounds(), tolerance_); }

  void ContainsRow(const Vec3& start, double step, std::span<uint8_t> inside) const final {
    std::ranges::fill(inside, 0);
    std::ranges::fill(Entries(inside, Clip(start, {step, 0, 0}, tolerance_)), 1);
  }

  std::optional<double> FirstHit(const Vec3& from, const Vec3& to) const final {
    // The wider margin catches every link that ends on a point that counts as inside.
    for (double margin : {0.0, 2 * tolerance_}) {
      const Interval hit = Overlap(Clip(from, to - from, margin), {0, 1});
      if (!hit.empty()) return hit.low;
    }
    return std::nullopt;
  }

  void VisitPatches(const Bounds& window, const Vec3& direction,
                    const PatchVisitor& visit) const final {
    std::vector<Vec3> points;
    const auto keep = [&](const Segment& wire, const Interval& range) {
      const Interval part = Overlap(range, {0, 1});
      if (part.empty()) return;
      for (double t : {part.low, part.high})
        points.push_back(wire.from + t * (wire.to - wire.from));
    };
    for (const Segment& wire : Wireframe(window, direction)) {
      keep(wire, ClipToBox(wire.from, wire.to - wire.from, window));
    }
    Wires edges;
    AddEdges(window, edges);
    for (const Segment& edge : edges) keep(edge, Clip(edge.from, edge.to - edge.from, 0));
    if (!points.empty()) visit(points);
  }

 private:
  virtual Bounds ExactBounds() const = 0;
  // The values of t for which origin + t * direction is in the shape, grown by `margin`.
  virtual Interval Clip(const Vec3& origin, const Vec3& direction, double margin) const = 0;
  // Lines on the surface that hold its silhouette and its cuts with the window's faces.
  virtual Wires Wireframe(const Bounds& window, const Vec3& direction) const = 0;

  double tolerance_;
};

class Sphere final : public Convex {
 public:
  Sphere(const Vec3& center, double radius, double tolerance)
      : Convex(tolerance), center_(center), radius_(radius) {}

 private:
  Bounds ExactBounds() const override { return Grown({center_, center_}, radius_); }

  Interval Clip(const Vec3& origin, const Vec3& direction, double margin) const override {
    return ClipToBall(origin - center_, direction, radius_ + margin);
  }

  Wires Wireframe(const Bounds& window, const Vec3& direction) const override {
    Wires wires = Circle(center_, direction, radius_);
    for (int axis = 0; axis < 3; ++axis) {
      for (double face : {window.min[axis], window.max[axis]}) {
        const double distance = face - center_[axis];
        if (std::abs(distance) >= radius_) continue;
        Vec3 foot = center_;
        foot[axis] = face;
        const Wires cut =
            Circle(foot, Vec3::Unit(axis), std::sqrt(radius_ * radius_ - distance * distance));
        wires.insert(wires.end(), cut.begin(), cut.end());
      }
    }
    return wires;
  }

  Vec3 center_;
  double radius_;
};

class Cylinder final : public Convex {
 public:
  Cylinder(const Vec3& center, const Vec3& axis, double radius, double length, double tolerance)
      : Convex(tolerance),
        center_(center),
        axis_(Normalized(axis)),
        radius_(radius),
        half_length_(length / 2) {}

 private:
  Vec3 Across(const Vec3& v) const { return v - Dot(v, axis_) * axis_; }

  Bounds ExactBounds() const override {
    Vec3 reach;
    for (int i = 0; i < 3; ++i) {
      reach[i] = radius_ * Norm(Across(Vec3::Unit(i)));
      if (axis_[i] != 0) reach[i] += half_length_ * std::abs(axis_[i]);
    }
    return {center_ - reach, center_ + reach};
  }

  Interval Clip(const Vec3& origin, const Vec3& direction, double margin) const override {
    const Vec3 offset = origin - center_;
    const double half = half_length_ + margin;
    return Overlap(ClipToBall(Across(offset), Across(direction), radius_ + margin),
                   ClipToSlab(Dot(offset, axis_), Dot(direction, axis_), {-half, half}));
  }

  Wires Wireframe(const Bounds& window, const Vec3& /*direction*/) const override {
    const double beyond_window = Norm(window.min - center_) + Norm(window.max - window.min);
    const Vec3 half = std::min(half_length_, beyond_window) * axis_;
    Wires wires;
    for (const auto& [from, to] : Circle(center_, axis_, radius_)) {
      wires.push_back({from - half, from + half});
      wires.push_back({from - half, to - half});
      wires.push_back({from + half, to + half});
    }
    return wires;
  }

  Vec3 center_, axis_;
  double radius_, half_length_;
};

class Box final : public Convex {
 public:
  Box(const Bounds& box, double tolerance) : Convex(tolerance), box_(box) {}

 private:
  Bounds ExactBounds() const override { return box_; }

  Interval Clip(const Vec3& origin, const Vec3& direction, double margin) const override {
    return ClipToBox(origin, direction, Grown(box_, margin));
  }

  Wires Wireframe(const Bounds& window, const Vec3& /*direction*/) const override {
    Bounds common;
    for (int axis = 0; axis < 3; ++axis) {
      common.min[axis] = std::max(box_.min[axis], window.min[axis]);
      common.max[axis] = std::min(box_.max[axis], window.max[axis]);
      if (common.min[axis] > common.max[axis]) return {};
    }
    Wires wires;
    AddEdges(common, wires);
    return wires;
  }

  Bounds box_;
};

class Section final : public Shape {
 public:
  explicit Section(std::unique_ptr<Shape> solid) : solid_(std::move(solid)) {}

  Bounds bounds() const override {
    const Bounds box = solid_->bounds();
    return {{box.min.x, box.min.y, -kEndless}, {box.max.x, box.max.y, kEndless}};
  }
  void ContainsRow(const Vec3& start, double step, std::span<uint8_t> inside) const override {
    solid_->ContainsRow(Flat(start), step, inside);
  }
  std::optional<double> FirstHit(const Vec3& from, const Vec3& to) const override {
    return solid_->FirstHit(Flat(from), Flat(to));
  }
  void VisitPatches(const Bounds& window, const Vec3& direction,
                    const PatchVisitor& visit) const override {
    solid_->VisitPatches({Flat(window.min), Flat(window.max)}, direction, visit);
  }

 private:
  static Vec3 Flat(const Vec3& point) { return {point.x, point.y, 0}; }

  std::unique_ptr<Shape> solid_;
};

}  // namespace

std::unique_ptr<Shape> MakeSphere(const Vec3& center, double radius, double tolerance) {
  return std::make_unique<Sphere>(center, radius, tolerance);
}

std::unique_ptr<Shape> MakeCylinder(const Vec3& center, const Vec3& axis, double radius,
                                    double length, double tolerance) {
  return std::make_unique<Cylinder>(center, axis, radius, length, tolerance);
}

std::unique_ptr<Shape> MakeBox(const Bounds& box, double tolerance) {
  return std::make_unique<Box>(box, tolerance);
}

std::unique_ptr<Shape> MakeSection(std::unique_ptr<Shape> solid) {
  return std::make_unique<Section>(std::move(solid));
}

}  // namespace cumulo
