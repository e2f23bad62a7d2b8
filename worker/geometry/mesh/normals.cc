#include "worker/geometry/mesh/normals.h"

#include <numeric>

namespace cumulo {
namespace {

// Faces meet in a crease from 20 degrees on, so the Ahmed body's slant of 25 stays sharp.
constexpr double kCreaseCosine = 0.94;
// The sine of the angle under which a link runs in a face.
constexpr double kInPlane = 1e-6;

// The outward normal, in the triangle's plane, of the edge across from a corner.
Vec3 EdgeNormal(const Triangle& t, int corner, const Vec3& normal) {
  return Normalized(Cross(t[(corner + 2) % 3] - t[(corner + 1) % 3], normal));
}

}  // namespace

SmoothNormals::SmoothNormals(const IndexedMesh& mesh)
    : mesh_(mesh), starts_(mesh.vertices.size() + 1), faces_(3 * mesh.faces.size()) {
  for (const Face& face : mesh.faces) {
    for (const uint32_t vertex : face) ++starts_[vertex];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (uint32_t face = 0; face < mesh.faces.size(); ++face) {
    for (const uint32_t vertex : mesh.faces[face]) faces_[--starts_[vertex]] = face;
  }
}

// Large faces weigh most, so that a flat side stays flat up to its fillets.
Vec3 SmoothNormals::AtVertex(uint32_t vertex, const Vec3& face_normal) const {
  Vec3 sum;
  for (uint32_t i = starts_[vertex]; i < starts_[vertex + 1]; ++i) {
    const Vec3 area = AreaVector(mesh_.triangle(faces_[i]));
    const double along = Dot(area, face_normal);
    if (along > 0 && along * along > kCreaseCosine * kCreaseCosine * Dot(area, area)) sum += area;
  }
  return sum == Vec3() ? face_normal : Normalized(sum);
}

Vec3 SmoothNormals::Facing(const Vec3& link, uint32_t face, const Vec3& point) const {
  const Triangle t = mesh_.triangle(face);
  const Vec3 normal = Normalized(AreaVector(t));
  std::array<double, 3> weights;
  for (int i = 0; i < 3; ++i) {
    weights[i] = Dot(AreaVector({point, t[(i + 1) % 3], t[(i + 2) % 3]}), normal);
  }
  const double approach = Dot(link, normal);
  if (std::abs(approach) <= kInPlane * Norm(link)) {
    return EdgeNormal(t, static_cast<int>(std::ranges::min_element(weights) - weights.begin()),
                      normal);
  }
  Vec3 smooth;
  for (int i = 0; i < 3; ++i) {
    smooth += std::max(weights[i], 0.) * AtVertex(mesh_.faces[face][i], normal);
  }
  return (approach < 0 ? 1 : -1) * (smooth == Vec3() ? normal : Normalized(smooth));
}

}  // namespace cumulo
