#include "worker/geometry/section.h"

#include <absl/container/inlined_vector.h>

#include <utility>

#include "worker/geometry/interval.h"

namespace cumulo {
namespace {

Vec3 Flat(const Vec3& point) { return {point.x, point.y, 0}; }

class Section final : public Shape {
 public:
  explicit Section(std::unique_ptr<Shape> shape)
      : Shape(shape->vessel()), shape_(std::move(shape)) {}

  Bounds bounds() const override {
    const Bounds box = shape_->bounds();
    return {{box.min.x, box.min.y, -kEndless}, {box.max.x, box.max.y, kEndless}};
  }
  void ContainsRow(const Vec3& start, double step, std::span<uint8_t> inside) const override {
    shape_->ContainsRow(Flat(start), step, inside);
  }
  void MarkNearRow(const Vec3& start, double step, std::span<uint8_t> near) const override {
    shape_->MarkNearRow(Flat(start), step, near);
  }
  void FirstHits(const Vec3& from, std::span<const Vec3> links,
                 std::span<std::optional<Hit>> hits) const override {
    absl::InlinedVector<Vec3, 27> flat(links.size());
    std::ranges::transform(links, flat.begin(), Flat);
    shape_->FirstHits(Flat(from), flat, hits);
    for (size_t i = 0; i < hits.size(); ++i) {
      if (flat[i] == Vec3()) hits[i].reset();
      if (!hits[i]) continue;
      const Vec3 normal = Flat(hits[i]->normal);
      hits[i]->normal = Normalized(Norm(normal) > 1e-6 ? normal : -1 * flat[i]);
    }
  }
  void VisitPatches(const Bounds& window, const Vec3& direction,
                    PatchVisitor visit) const override {
    shape_->VisitPatches({Flat(window.min), Flat(window.max)}, direction, visit);
  }
  void VisitTriangles(const Bounds& window, TriangleVisitor visit) const override {
    shape_->VisitTriangles(window, visit);
  }

 private:
  std::unique_ptr<Shape> shape_;
};

}  // namespace

std::unique_ptr<Shape> MakeSection(std::unique_ptr<Shape> shape) {
  return std::make_unique<Section>(std::move(shape));
}

}  // namespace cumulo
