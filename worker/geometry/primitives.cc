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

// A part of a surface, and its outward normal.
struct Side {
  int part;
  Vec3 normal;
};

// Of the sides that a link heads against, keeps the one that a point on the surface lies on.
class SideChoice {
 public:
  // `heading` points into the shape.
  explicit SideChoice(const Vec3& heading) : heading_(heading) {}

  // `height` is the point's, above the side.
  void Offer(const Side& side, double height) {
    const std::pair rank(Dot(side.normal, heading_) < 0 && height > -kReach * Norm(heading_),
                         height);
    if (rank <= rank_) return;
    rank_ = rank;
    side_ = side;
  }
  const Side& side() const { return side_; }

 private:
  // In links: far above the tolerance.
  static constexpr double kReach = 1e-5;
  Vec3 heading_;
  std::pair<bool, double> rank_ = {false, -kEndless};
  Side side_ = {};
};

// A shape that meets every line in one interval.
class Convex : public Shape {
 public:
  explicit Convex(const Walls& walls)
      : Shape(walls.vessel), tolerance_(walls.tolerance), to_fluid_(walls.vessel ? -1 : 1) {}

  Bounds bounds() const final { return Grown(ExactBounds(), tolerance_); }

  void ContainsRow(const Vec3& start, double step, std::span<uint8_t> inside) const final {
    std::ranges::fill(inside, 0);
    std::ranges::fill(Entries(inside, Clip(start, {step, 0, 0}, to_fluid_ * tolerance_)), 1);
  }

  void MarkNearRow(const Vec3& start, double step, std::span<uint8_t> near) const final {
    const double reach = 1.001 * std::numbers::sqrt3 * step;
    const Interval outer = Clip(start, {step, 0, 0}, reach);
    const Interval inner = Clip(start, {step, 0, 0}, -reach);
    // An empty interval runs from +infinity to -infinity, which leaves all of the outer one.
    const Interval gap = inner.empty() ? Interval() : inner;
    std::ranges::fill(Entries(near, Overlap(outer, {-kEndless, gap.low})), 1);
    std::ranges::fill(Entries(near, Overlap(outer, {gap.high, kEndless})), 1);
  }

  void FirstHits(const Vec3& from, std::span<const Vec3> links,
                 std::span<std::optional<Hit>> hits) const final {
    for (size_t i = 0; i < links.size(); ++i) {
      hits[i].reset();
      const Vec3& link = links[i];
      const std::optional<double> fraction = vessel() ? Exit(from, link) : Entry(from, link);
      if (!fraction) continue;
      SideChoice choice(to_fluid_ * link);
      OfferSides(from + *fraction * link, choice);
      hits[i] = {*fraction, to_fluid_ * choice.side().normal, choice.side().part};
    }
  }

  void VisitPatches(const Bounds& window, const Vec3& direction, PatchVisitor visit) const final {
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
  // The wider margin catches every link that ends on a point that counts as on the surface.
  std::optional<double> Entry(const Vec3& from, const Vec3& link) const {
    const Interval touch = Overlap(Clip(from, link, 2 * tolerance_), {0, 1});
    if (touch.empty()) return std::nullopt;
    const Interval exact = Overlap(Clip(from, link, 0), {0, 1});
    return exact.empty() ? touch.middle() : exact.low;
  }

  std::optional<double> Exit(const Vec3& from, const Vec3& link) const {
    const Interval exact = Overlap(Clip(from, link, 0), {0, 1});
    if (exact.empty()) return std::nullopt;
    const Interval clear = Clip(from, link, -2 * tolerance_);
    if (exact.high == 1 && !clear.empty() && clear.high > 1) return std::nullopt;
    return exact.high;
  }

  virtual Bounds ExactBounds() const = 0;
  // The values of t for which origin + t * direction is in the shape, grown by `margin`.
  virtual Interval Clip(const Vec3& origin, const Vec3& direction, double margin) const = 0;
  // Lines on the surface that hold its silhouette and its cuts with the window's faces.
  virtual Wires Wireframe(const Bounds& window, const Vec3& direction) const = 0;
  virtual void OfferSides(const Vec3& point, SideChoice& choice) const = 0;

  double tolerance_;
  // 1 if the outward normal points into the fluid, and -1 if not.
  double to_fluid_;
};

class Sphere final : public Convex {
 public:
  Sphere(const Vec3& center, double radius, const Walls& walls)
      : Convex(walls), center_(center), radius_(radius) {}

  // A cube's sides, cut into squares and blown up.
  void VisitTriangles(const Bounds& /*window*/, TriangleVisitor visit) const override {
    constexpr int kSquares = 24;
    const auto blow_up = [&](const Vec3& point) {
      const auto even = [](double x) { return std::tan(std::numbers::pi / 4 * x); };
      return center_ + radius_ * Normalized({even(point.x), even(point.y), even(point.z)});
    };
    for (int i = 0; i < 6 * kSquares * kSquares; ++i) {
      const int axis = i % 3, high = i / 3 % 2, u = i / 6 % kSquares, v = i / 6 / kSquares;
      Bounds square = {{-1, -1, -1}, {1, 1, 1}};
      for (const auto& [along, index] : {std::pair((axis + 1) % 3, u), {(axis + 2) % 3, v}}) {
        square.min[along] = 2. * index / kSquares - 1;
        square.max[along] = 2. * (index + 1) / kSquares - 1;
      }
      for (const auto& [a, b, c] : SideOf(square, axis, high == 1)) {
        visit({blow_up(a), blow_up(b), blow_up(c)}, 0);
      }
    }
  }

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

  void OfferSides(const Vec3& point, SideChoice& choice) const override {
    choice.Offer({0, Normalized(point - center_)}, 0);
  }

  Vec3 center_;
  double radius_;
};

class Cylinder final : public Convex {
 public:
  Cylinder(const Vec3& center, const Vec3& axis, double radius, double length, const Walls& walls)
      : Convex(walls),
        center_(center),
        axis_(Normalized(axis)),
        radius_(radius),
        half_length_(length / 2) {}

  void VisitTriangles(const Bounds& window, TriangleVisitor visit) const override {
    const Vec3 half = HalfAxis(window);
    for (const auto& [from, to] : Circle(center_, axis_, radius_)) {
      visit({from - half, to - half, to + half}, 0);
      visit({from - half, to + half, from + half}, 0);
      if (half_length_ == kEndless) continue;
      visit({center_ - half, to - half, from - half}, 1);
      visit({center_ + half, from + half, to + half}, 2);
    }
  }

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
    const Vec3 half = HalfAxis(window);
    Wires wires;
    for (const auto& [from, to] : Circle(center_, axis_, radius_)) {
      wires.push_back({from - half, from + half});
      wires.push_back({from - half, to - half});
      wires.push_back({from + half, to + half});
    }
    return wires;
  }

  void OfferSides(const Vec3& point, SideChoice& choice) const override {
    const Vec3 across = Across(point - center_);
    const double along = Dot(point - center_, axis_);
    if (across != Vec3()) choice.Offer({0, Normalized(across)}, Norm(across) - radius_);
    choice.Offer({1, -1 * axis_}, -along - half_length_);
    choice.Offer({2, axis_}, along - half_length_);
  }

  Vec3 HalfAxis(const Bounds& window) const {
    const double beyond_window = Norm(window.min - center_) + Norm(window.max - window.min);
    return std::min(half_length_, beyond_window) * axis_;
  }

  Vec3 center_, axis_;
  double radius_, half_length_;
};

class Box final : public Convex {
 public:
  Box(const Bounds& box, const Walls& walls) : Convex(walls), box_(box) {}

  void VisitTriangles(const Bounds& /*window*/, TriangleVisitor visit) const override {
    for (int side = 0; side < 6; ++side) {
      for (const Triangle& triangle : SideOf(box_, side / 2, side % 2 == 1)) {
        visit(triangle, side);
      }
    }
  }

 private:
  Bounds ExactBounds() const override { return box_; }

  Interval Clip(const Vec3& origin, const Vec3& direction, double margin) const override {
    return ClipToBox(origin, direction, Grown(box_, margin));
  }

  Wires Wireframe(const Bounds& window, const Vec3& /*direction*/) const override {
    const Bounds common = Common(box_, window);
    if (IsVoid(common)) return {};
    Wires wires;
    AddEdges(common, wires);
    return wires;
  }

  void OfferSides(const Vec3& point, SideChoice& choice) const override {
    for (int axis = 0; axis < 3; ++axis) {
      choice.Offer({2 * axis, -1 * Vec3::Unit(axis)}, box_.min[axis] - point[axis]);
      choice.Offer({2 * axis + 1, Vec3::Unit(axis)}, point[axis] - box_.max[axis]);
    }
  }

  Bounds box_;
};

}  // namespace

std::unique_ptr<Shape> MakeSphere(const Vec3& center, double radius, const Walls& walls) {
  return std::make_unique<Sphere>(center, radius, walls);
}

std::unique_ptr<Shape> MakeCylinder(const Vec3& center, const Vec3& axis, double radius,
                                    double length, const Walls& walls) {
  return std::make_unique<Cylinder>(center, axis, radius, length, walls);
}

std::unique_ptr<Shape> MakeBox(const Bounds& box, const Walls& walls) {
  return std::make_unique<Box>(box, walls);
}

}  // namespace cumulo
