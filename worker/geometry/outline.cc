// The bodies' shadow is cut into strips along `up`, and measured on the middle line of each.

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <vector>

#include "common/case/faces.h"
#include "worker/geometry/interval.h"
#include "worker/geometry/scene.h"

namespace cumulo {
namespace {

// Disjoint intervals, in order.
class IntervalSet {
 public:
  void Add(Interval added) {
    if (added.empty()) return;
    const auto first = std::ranges::lower_bound(parts_, added.low, {}, &Interval::high);
    const auto last = std::ranges::upper_bound(first, parts_.end(), added.high, {}, &Interval::low);
    if (first == last) {
      parts_.insert(first, added);
      return;
    }
    *first = {std::min(first->low, added.low), std::max((last - 1)->high, added.high)};
    parts_.erase(first + 1, last);
  }

  void Add(const IntervalSet& other) {
    for (const Interval& part : other.parts_) Add(part);
  }

  // What is left of `range` without this set.
  std::vector<Interval> Gaps(Interval range) const {
    std::vector<Interval> gaps;
    for (const Interval& part : parts_) {
      gaps.push_back(Overlap(range, {-kEndless, part.low}));
      range.low = std::max(range.low, part.high);
    }
    gaps.push_back(range);
    std::erase_if(gaps, [](const Interval& gap) { return gap.length() == 0; });
    return gaps;
  }

  double Length() const {
    double length = 0;
    for (const Interval& part : parts_) length += part.length();
    return length;
  }

 private:
  std::vector<Interval> parts_;
};

struct Viewpoint {
  Vec3 direction, side, up;
};

struct Point {
  double height, side;
  friend auto operator<=>(const Point&, const Point&) = default;
};

// The convex hull of `points` as `view` sees them (Andrew's monotone chain), as a closed path.
void Project(std::span<const Vec3> points, const Viewpoint& view, std::vector<Point>& hull) {
  hull.clear();
  for (const Vec3& p : points) hull.push_back({Dot(p, view.up), Dot(p, view.side)});
  if (hull.size() <= 3) {
    hull.push_back(hull.front());
    return;
  }
  std::vector<Point> sorted;
  sorted.swap(hull);
  std::ranges::sort(sorted);
  for (int half = 0; half < 2; ++half) {
    const size_t start = hull.size();
    for (const Point& c : sorted) {
      for (; hull.size() >= start + 2; hull.pop_back()) {
        const Point a = hull[hull.size() - 2], b = hull.back();
        if ((b.height - a.height) * (c.side - a.side) > (b.side - a.side) * (c.height - a.height)) {
          break;
        }
      }
      hull.push_back(c);
    }
    std::ranges::reverse(sorted);
  }
}

// What lies in shadow on horizontal lines at the given, rising heights.
class Shadow {
 public:
  Shadow(const Viewpoint& view, std::span<const double> heights)
      : view_(view), heights_(heights), lines_(heights_.size()) {}

  void Add(std::span<const Vec3> patch) {
    Scan(patch, [&](size_t line, const Interval& covered) { lines_[line].Add(covered); });
  }

  void Add(const Shadow& other) {
    tbb::parallel_for(size_t{0}, lines_.size(),
                      [&](size_t line) { lines_[line].Add(other.lines_[line]); });
  }

  // A ray that meets no surface may still run through the solid from one face to another.
  void FillGaps(const Shape& shape, const Bounds& window) {
    std::array<Vec3, 8> corners;
    for (int i = 0; i < 8; ++i) corners[i] = Corner(window, i);
    Scan(corners, [&](size_t line, const Interval& range) {
      for (const Interval& gap : lines_[line].Gaps(range)) {
        const Vec3 origin = heights_[line] * view_.up + gap.middle() * view_.side;
        const Interval ray = ClipToBox(origin, view_.direction, window);
        if (!ray.empty() && shape.Contains(origin + ray.middle() * view_.direction)) {
          lines_[line].Add(gap);
        }
      }
    });
  }

  double Length(size_t line) const { return lines_[line].Length(); }

 private:
  // Calls visit(line, interval) for the lines that cross the hull of `patch`.
  template <class Visitor>
  void Scan(std::span<const Vec3> patch, const Visitor& visit) {
    Project(patch, view_, hull_);
    const auto [lowest, highest] = std::ranges::minmax(hull_);
    const auto begin = std::ranges::lower_bound(heights_, lowest.height);
    const auto end = std::upper_bound(begin, heights_.end(), highest.height);
    covered_.assign(end - begin, {});
    for (size_t i = 1; i < hull_.size(); ++i) {
      const auto [a, b] = std::minmax(hull_[i - 1], hull_[i]);
      for (auto h = std::lower_bound(begin, end, a.height); h != end && *h <= b.height; ++h) {
        const double t = a.height == b.height ? 0 : (*h - a.height) / (b.height - a.height);
        covered_[h - begin].Include(a.side + t * (b.side - a.side));
        if (*h == b.height) covered_[h - begin].Include(b.side);
      }
    }
    for (auto h = begin; h != end; ++h) visit(h - heights_.begin(), covered_[h - begin]);
  }

  Viewpoint view_;
  std::span<const double> heights_;
  std::vector<IntervalSet> lines_;
  std::vector<Point> hull_;
  std::vector<Interval> covered_;
};

// The domain, moved along its periodic axes so that a body across a face is seen whole.
Bounds WindowOn(const Shape& shape, const v1::Case& spec) {
  Bounds window = {Vec3::From(spec.domain().min()), Vec3::From(spec.domain().max())};
  const Bounds body = shape.bounds();
  for (int axis = 0; axis < Dimensions(spec); ++axis) {
    const double period = window.max[axis] - window.min[axis];
    if (!IsPeriodic(spec, axis) || body.max[axis] - body.min[axis] >= period) continue;
    window.min[axis] = (body.min[axis] + body.max[axis] - period) / 2;
    window.max[axis] = window.min[axis] + period;
  }
  return window;
}

struct Extent {
  Interval side, height;
};

Extent ExtentOf(const Shape& shape, const Bounds& window, const Viewpoint& view) {
  tbb::enumerable_thread_specific<Extent> extents;
  const auto include = [&](std::span<const Vec3> points) {
    Extent& extent = extents.local();
    for (const Vec3& point : points) {
      extent.side.Include(Dot(point, view.side));
      extent.height.Include(Dot(point, view.up));
    }
  };
  shape.VisitPatches(window, view.direction, include);
  for (int i = 0; i < 8; ++i) {
    if (shape.Contains(Corner(window, i))) include(std::array{Corner(window, i)});
  }
  Extent all;
  for (const Extent& own : extents) all = {Hull(all.side, own.side), Hull(all.height, own.height)};
  return all;
}

// Each body brings its own strips, so that a small one is measured as well as a large one.
std::vector<double> StripEdges(const std::vector<Extent>& extents) {
  constexpr size_t kMostStrips = 1 << 14;
  const int strips = std::max<int>(256, 8192 / extents.size());
  std::vector<double> edges;
  for (const auto& [side, height] : extents) {
    for (int i = 0; i <= strips && !side.empty(); ++i) {
      edges.push_back(height.low + height.length() * i / strips);
    }
  }
  std::ranges::sort(edges);
  if (edges.size() <= kMostStrips) return edges;
  std::vector<double> fewer;
  for (size_t i = 0; i <= kMostStrips; ++i) {
    fewer.push_back(edges[i * (edges.size() - 1) / kMostStrips]);
  }
  return fewer;
}

// The area in shadow between `edges`.
double ShadowArea(const std::vector<const Shape*>& shapes, const v1::Case& spec,
                  const Viewpoint& view, const std::vector<double>& edges) {
  std::vector<double> heights;
  for (size_t i = 1; i < edges.size(); ++i) heights.push_back((edges[i - 1] + edges[i]) / 2);
  Shadow shadow(view, heights);
  tbb::enumerable_thread_specific<Shadow> shares(shadow);
  tbb::parallel_for(size_t{0}, shapes.size(), [&](size_t i) {
    shapes[i]->VisitPatches(WindowOn(*shapes[i], spec), view.direction,
                            [&](std::span<const Vec3> patch) { shares.local().Add(patch); });
  });
  for (const Shadow& share : shares) shadow.Add(share);
  for (const Shape* shape : shapes) {
    // A ray can only run through what reaches two faces.
    const Bounds window = WindowOn(*shape, spec), body = shape->bounds();
    int faces = 0;
    for (int axis = 0; axis < Dimensions(spec); ++axis) {
      if (view.direction[axis] == 0) continue;
      faces +=
          (body.min[axis] < window.min[axis] ? 1 : 0) + (body.max[axis] > window.max[axis] ? 1 : 0);
    }
    if (faces > 1) shadow.FillGaps(*shape, window);
  }
  double area = 0;
  for (size_t i = 1; i < edges.size(); ++i)
    area += shadow.Length(i - 1) * (edges[i] - edges[i - 1]);
  return area;
}

}  // namespace

Outline MeasureOutline(const Scene& scene, const v1::Case& spec, const Vec3& direction,
                       const Vec3& up) {
  const bool flat = Dimensions(spec) == 2;
  const Vec3 vertical = flat ? Vec3::Unit(2) : up;
  const Viewpoint view = {direction, Cross(vertical, direction), vertical};

  std::vector<const Shape*> shapes;
  for (const auto& shape : scene.shapes) {
    if (!shape->vessel()) shapes.push_back(shape.get());
  }
  std::vector<Extent> extents(shapes.size());
  tbb::parallel_for(size_t{0}, shapes.size(), [&](size_t i) {
    extents[i] = ExtentOf(*shapes[i], WindowOn(*shapes[i], spec), view);
  });
  Interval side;
  for (const Extent& extent : extents) side = Hull(side, extent.side);
  if (side.empty()) return {};

  const std::vector<double> edges = flat ? std::vector{-0.5, 0.5} : StripEdges(extents);
  Outline outline;
  outline.area = ShadowArea(shapes, spec, view, edges);
  outline.width = flat ? side.length() : std::min(side.length(), edges.back() - edges.front());
  return outline;
}

}  // namespace cumulo
