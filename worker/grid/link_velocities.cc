#include "worker/grid/link_velocities.h"

#include <cmath>

#include "common/plan/drivers.h"

namespace cumulo {
namespace {

// How far a cell's share of a face reaches along an axis, in cells: to a wall, or half way to the
// next cell.
double Reach(std::span<const CutLink> links, int axis, int way) {
  Int3 step = {};
  step[axis] = way;
  const auto link =
      std::ranges::find(links, DirectionOf(step[0], step[1], step[2]), &CutLink::direction);
  return link == links.end() ? 0.5 : link->fraction;
}

// What the links of an inlet cell miss of the flow out through its share of the face, in m/s. The
// links integrate over one square cell by Simpson's rule, which is right away from walls.
double MissingOutflow(const Lattice& lattice, const Int3& cell, std::span<const CutLink> links,
                      int face, VectorFormula& velocity) {
  const int normal = face / 2;
  const std::array<int, 2> axes = {(normal + 1) % 3, (normal + 2) % 3};
  std::array<double, 2> low;
  std::array<double, 2> high;
  for (int i = 0; i < 2; ++i) {
    low[i] = -Reach(links, axes[i], -1);
    high[i] = Reach(links, axes[i], 1);
  }
  if (low == std::array{-0.5, -0.5} && high == std::array{0.5, 0.5}) return 0;

  double missing = 0;
  for (int i = 0; i < 9; ++i) {
    Int3 step = {};
    step[normal] = face % 2 == 0 ? -1 : 1;
    step[axes[0]] = i % 3 - 1;
    step[axes[1]] = i / 3 - 1;
    const int direction = DirectionOf(step[0], step[1], step[2]);
    const CutLink link = {static_cast<float>(lattice.face_distance[face]), 0,
                          static_cast<uint8_t>(direction)};
    const Vec3 on_link = PointOn(lattice, cell, link);
    Vec3 on_share = on_link;
    for (int k = 0; k < 2; ++k) {
      if (axes[k] >= lattice.dimensions) continue;
      const int axis = axes[k];
      const double offset = std::lerp(low[k], high[k], (step[axis] + 1) / 2.);
      on_share[axis] = std::clamp(lattice.Center(cell)[axis] + offset * lattice.cell_size,
                                  lattice.domain.min[axis], lattice.domain.max[axis]);
    }
    const double area = (high[0] - low[0]) * (high[1] - low[1]);
    missing += 6 * Weight(direction) *
               Dot(OutwardNormal(face), area * velocity(on_share) - velocity(on_link));
  }
  return missing;
}

}  // namespace

absl::StatusOr<LinkVelocities> FindLinkVelocities(const Lattice& lattice, const Int3& cell,
                                                  std::span<const CutLink> links, int patch,
                                                  Surface& surface) {
  LinkVelocities found;
  double weights = 0;
  for (const CutLink& link : links) {
    if (link.patch != patch) continue;
    const Vec3 velocity = surface.velocity(PointOn(lattice, cell, link));
    found.along[link.direction] = Dot(velocity, Vec3::From(StepOf(link.direction)));
    found.mean += Weight(link.direction) * velocity;
    weights += Weight(link.direction);
  }
  found.mean = found.mean / weights;
  if (surface.rule == Rule::kInlet) {
    const double extra =
        MissingOutflow(lattice, cell, links, patch, surface.velocity) / (6 * weights);
    for (double& along : found.along) along += extra;
    found.mean += extra * OutwardNormal(patch);
  }
  if (!std::isfinite(Norm(found.mean))) {
    return NotFinite(surface.velocity_field, lattice.Center(cell), lattice.dimensions);
  }
  return found;
}

}  // namespace cumulo
