#include "worker/geometry/mesh/triangles.h"

#include <set>
#include <tuple>

namespace cumulo {
namespace {

// Cuts off a polygon's corners one by one. The shortest cut comes first, which keeps the triangles
// of a bent loop close to it. A polygon with no proper ear left still loses a corner.
class EarClipper {
 public:
  EarClipper(const std::vector<Vec3>& vertices, std::span<const uint32_t> loop)
      : vertices_(vertices), loop_(loop), corners_(loop.size()) {
    for (size_t i = 0; i < loop.size(); ++i) {
      corners_[i].previous = (i + loop.size() - 1) % loop.size();
      corners_[i].next = (i + 1) % loop.size();
      normal_ += AreaVector({Point(0), Point(i), Point(corners_[i].next)});
    }
    for (size_t i = 0; i < loop.size(); ++i) Rank(i);
  }

  Face Cut() {
    const size_t i = std::get<size_t>(queue_.extract(queue_.begin()).value());
    const size_t previous = corners_[i].previous, next = corners_[i].next;
    corners_[previous].next = next;
    corners_[next].previous = previous;
    Rank(previous);
    Rank(next);
    return {loop_[previous], loop_[i], loop_[next]};
  }

 private:
  // Whether the corner is no ear, the length of its cut, and its index.
  using Key = std::tuple<bool, double, size_t>;
  struct Corner {
    size_t previous = 0, next = 0;
    Key key = {false, -1, 0};
  };

  const Vec3& Point(size_t i) const { return vertices_[loop_[i]]; }
  double Turn(const Vec3& a, const Vec3& b, const Vec3& c) const {
    return Dot(AreaVector({a, b, c}), normal_);
  }

  bool IsEar(size_t i) const {
    // The search is quadratic. Without it triangles may overlap, but their windings still add up.
    constexpr size_t kLongestSearch = 5000;
    const Corner& corner = corners_[i];
    const Vec3 a = Point(corner.previous), b = Point(i), c = Point(corner.next);
    if (Turn(a, b, c) < 0) return false;
    if (loop_.size() > kLongestSearch) return true;
    for (size_t j = corners_[corner.next].next; j != corner.previous; j = corners_[j].next) {
      const Vec3& p = Point(j);
      if (Turn(a, b, p) > 0 && Turn(b, c, p) > 0 && Turn(c, a, p) >= 0) return false;
    }
    return true;
  }

  void Rank(size_t i) {
    Corner& corner = corners_[i];
    queue_.erase(corner.key);
    corner.key = {!IsEar(i), Norm(Point(corner.next) - Point(corner.previous)), i};
    queue_.insert(corner.key);
  }

  const std::vector<Vec3>& vertices_;
  std::span<const uint32_t> loop_;
  std::vector<Corner> corners_;
  std::set<Key> queue_;
  Vec3 normal_;
};

}  // namespace

Soup Soup::Of(std::vector<Triangle> triangles) {
  std::vector<uint32_t> parts(triangles.size());
  return {std::move(triangles), {""}, std::move(parts)};
}

std::vector<Triangle> IndexedMesh::Triangles() const {
  std::vector<Triangle> triangles(faces.size());
  for (size_t face = 0; face < faces.size(); ++face) triangles[face] = triangle(face);
  return triangles;
}

void IndexedMesh::AddPolygon(std::span<const uint32_t> loop, uint32_t part) {
  if (loop.size() == 3) Add({loop[0], loop[1], loop[2]}, part);
  if (loop.size() <= 3) return;
  EarClipper clipper(vertices, loop);
  for (size_t i = 2; i < loop.size(); ++i) Add(clipper.Cut(), part);
}

}  // namespace cumulo
