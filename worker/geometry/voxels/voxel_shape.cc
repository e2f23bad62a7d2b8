#include "worker/geometry/voxels/voxel_shape.h"

#include <tbb/parallel_for.h>

#include <utility>

#include "worker/geometry/interval.h"

namespace cumulo {
namespace {

// In voxels: the shift that settles which voxel a point between two is in.
constexpr double kNudge = 1e-6;
// Crossings this close together, in voxels, are one crossing of an edge or a corner.
constexpr double kTogether = 10 * kNudge;

Int3 Moved(Int3 voxel, int axis, int way) {
  voxel[axis] += way;
  return voxel;
}

}  // namespace

VoxelShape::VoxelShape(std::vector<uint8_t> solid, const Int3& size, const Vec3& origin,
                       double voxel_size)
    : Shape(false),
      solid_(std::move(solid)),
      size_(size),
      origin_(origin),
      voxel_size_(voxel_size) {}

Bounds VoxelShape::bounds() const {
  return Grown({origin_, origin_ + voxel_size_ * Vec3::From(size_)}, kTogether * voxel_size_);
}

Vec3 VoxelShape::Coordinates(const Vec3& point) const {
  return (point - origin_) / voxel_size_ + Vec3{kNudge, kNudge, kNudge};
}

Int3 VoxelShape::VoxelAt(const Vec3& coordinates) const {
  Int3 voxel;
  for (int axis = 0; axis < 3; ++axis) {
    voxel[axis] = static_cast<int>(std::clamp<double>(coordinates[axis], -1, size_[axis]) + 1) - 1;
  }
  return voxel;
}

Bounds VoxelShape::BoxOf(const Int3& first, int length) const {
  const Vec3 low = origin_ + voxel_size_ * Vec3::From(first);
  return {low, low + voxel_size_ * Vec3{static_cast<double>(length), 1, 1}};
}

bool VoxelShape::IsSolid(const Int3& voxel) const {
  for (int axis = 0; axis < 3; ++axis) {
    if (voxel[axis] < 0 || voxel[axis] >= size_[axis]) return false;
  }
  return solid_[(static_cast<size_t>(voxel[2]) * size_[1] + voxel[1]) * size_[0] + voxel[0]] != 0;
}

void VoxelShape::ContainsRow(const Vec3& start, double step, std::span<uint8_t> inside) const {
  Vec3 at = Coordinates(start);
  const double first = at.x, stride = step / voxel_size_;
  for (size_t i = 0; i < inside.size(); ++i) {
    at.x = first + static_cast<double>(i) * stride;
    inside[i] = IsSolid(VoxelAt(at)) ? 1 : 0;
  }
}

void VoxelShape::MarkNearRow(const Vec3& start, double step, std::span<uint8_t> near) const {
  const Vec3 at = Coordinates(start);
  const double stride = step / voxel_size_, reach = stride + kTogether;
  const Bounds tube = Grown({at, at}, reach);
  const Int3 low = VoxelAt(tube.min), high = VoxelAt(tube.max);
  std::vector<uint8_t> any_solid(size_[0]);
  for (int z = std::max(low[2], 0); z <= std::min(high[2], size_[2] - 1); ++z) {
    for (int y = std::max(low[1], 0); y <= std::min(high[1], size_[1] - 1); ++y) {
      const uint8_t* row = &solid_[(static_cast<size_t>(z) * size_[1] + y) * size_[0]];
      for (int x = 0; x < size_[0]; ++x) any_solid[x] |= row[x];
    }
  }
  for (auto end = any_solid.begin(); end != any_solid.end();) {
    const auto begin = std::find(end, any_solid.end(), 1);
    end = std::find(begin, any_solid.end(), 0);
    if (begin == end) break;
    std::ranges::fill(Entries(near, {(begin - any_solid.begin() - reach - at.x) / stride,
                                     (end - any_solid.begin() + reach - at.x) / stride}),
                      1);
  }
}

// A step over an edge or a corner is open if a way leads round it, through the sides of fluid
// voxels. So solid voxels that share only an edge are tight.
bool VoxelShape::CanStep(const Int3& voxel, const Int3& step) const {
  if (step == Int3{}) return true;
  for (int axis = 0; axis < 3; ++axis) {
    if (step[axis] == 0) continue;
    const Int3 next = Moved(voxel, axis, step[axis]);
    if (!IsSolid(next) && CanStep(next, Moved(step, axis, -step[axis]))) return true;
  }
  return false;
}

// From voxel to voxel (Amanatides and Woo 1987). Both arguments are in voxels.
std::optional<Hit> VoxelShape::March(const Vec3& from, const Vec3& link) const {
  Int3 voxel = VoxelAt(from);
  const double together = kTogether / Norm(link);
  while (true) {
    Vec3 leaves = {kEndless, kEndless, kEndless};
    for (int axis = 0; axis < 3; ++axis) {
      const int side = voxel[axis] + (link[axis] > 0 ? 1 : 0);
      if (link[axis] == 0 || side < 0 || side > size_[axis]) continue;
      if (const double t = (side - from[axis]) / link[axis]; t <= 1) leaves[axis] = t;
    }
    const double first = std::min({leaves.x, leaves.y, leaves.z});
    if (first == kEndless) return std::nullopt;
    Int3 step = {};
    for (int axis = 0; axis < 3; ++axis) {
      if (leaves[axis] <= first + together) step[axis] = link[axis] > 0 ? 1 : -1;
    }
    if (!CanStep(voxel, step)) {
      // The sides that stand in the way, or else the edge or corner.
      Vec3 normal;
      for (int axis = 0; axis < 3; ++axis) {
        if (step[axis] != 0 && IsSolid(Moved(voxel, axis, step[axis]))) normal[axis] = -step[axis];
      }
      return Hit{first, Normalized(normal == Vec3() ? -1 * Vec3::From(step) : normal)};
    }
    for (int axis = 0; axis < 3; ++axis) voxel[axis] += step[axis];
  }
}

void VoxelShape::FirstHits(const Vec3& from, std::span<const Vec3> links,
                           std::span<std::optional<Hit>> hits) const {
  const Vec3 start = Coordinates(from);
  // A link that comes through a periodic face may start in the solid.
  const bool buried = IsSolid(VoxelAt(start));
  for (size_t i = 0; i < links.size(); ++i) {
    hits[i] = buried ? Hit{0, -1 * Normalized(links[i])} : March(start, links[i] / voxel_size_);
  }
}

void VoxelShape::VisitPatches(const Bounds& window, const Vec3& /*direction*/,
                              PatchVisitor visit) const {
  tbb::parallel_for(int64_t{0}, int64_t{size_[1]} * size_[2], [&](int64_t row) {
    const auto y = static_cast<int>(row % size_[1]), z = static_cast<int>(row / size_[1]);
    for (int x = 0, first = 0; x <= size_[0]; ++x) {
      if (IsSolid({x, y, z})) continue;
      const Bounds box = Common(BoxOf({first, y, z}, x - first), window);
      if (std::exchange(first, x + 1) == x || IsVoid(box)) continue;
      std::array<Vec3, 8> corners;
      for (int i = 0; i < 8; ++i) corners[i] = Corner(box, i);
      visit(corners);
    }
  });
}

void VoxelShape::VisitTriangles(const Bounds& /*window*/, TriangleVisitor visit) const {
  for (size_t i = 0; i < solid_.size(); ++i) {
    if (solid_[i] == 0) continue;
    const Int3 voxel = {static_cast<int>(i % size_[0]), static_cast<int>(i / size_[0] % size_[1]),
                        static_cast<int>(i / size_[0] / size_[1])};
    for (int side = 0; side < 6; ++side) {
      const bool high = side % 2 == 1;
      if (IsSolid(Moved(voxel, side / 2, high ? 1 : -1))) continue;
      for (const Triangle& triangle : SideOf(BoxOf(voxel, 1), side / 2, high)) visit(triangle, 0);
    }
  }
}

}  // namespace cumulo
