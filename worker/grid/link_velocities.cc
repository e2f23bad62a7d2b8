#include "worker/grid/link_velocities.h"

#include <cmath>

namespace cumulo {
namespace {

// How far a cell's share of a face reaches along an axis, in cells: to a wall that stops the
// flow, or else half way to the next cell.
double Reach(const Lattice& lattice, std::span<const CutLink> links, int axis, int way) {
  Int3 step = {};
  step[axis] = way;
  const auto link =
      std::ranges::find(links, DirectionOf(step[0], step[1], step[2]), &CutLink::direction);
  const bool stopped =
      link != links.end() && (link->patch >= kFaces || lattice.stops_flow[link->patch]);
  return stopped ? link->fraction : 0.5;
}

// What the links of an inlet cell miss of the flow out through its share of the face. The
// links integrate over one square cell by Simpson's rule, which is right away from walls.
double MissingOutflow(const Lattice& lattice, const Int3& cell, std::span<const CutLink> links,
                      int face, VelocityField velocity) {
  const int normal = face / 2;
  const std::array<int, 2> axes = {(normal + 1) % 3, (normal + 2) % 3};
  std::array<double, 2> low;
  std::array<double, 2> high;
  for (int i = 0; i < 2; ++i) {
    low[i] = -Reach(lattice, links, axes[i], -1);
    high[i] = Reach(lattice, links, axes[i], 1);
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

// Links may meet the wall off its plane, or pass through the plane and meet nothing.
double Bend(const WallView& plane, std::span<const CutLink> links, int patch) {
  double bend = 0;
  auto link = links.begin();
  for (int direction = 1; direction < kDirections; ++direction) {
    const double depth = -Dot(plane.normal, Vec3::From(StepOf(direction)));
    if (link == links.end() || link->direction != direction) {
      bend = std::max(bend, depth - plane.distance);
      continue;
    }
    if (link->patch == patch)
      bend = std::max(bend, std::abs(link->fraction * depth - plane.distance));
    ++link;
  }
  return bend;
}

}  // namespace

LinkVelocities FindLinkVelocities(const Lattice& lattice, const Int3& cell,
                                  std::span<const CutLink> links, int patch, bool whole_share,
                                  VelocityField velocity) {
  LinkVelocities found;
  double weights = 0;
  for (const CutLink& link : links) {
    if (link.patch != patch) continue;
    const Vec3 at_link = velocity(PointOn(lattice, cell, link));
    found.along[link.direction] = Dot(at_link, Vec3::From(StepOf(link.direction)));
    found.mean += Weight(link.direction) * at_link;
    weights += Weight(link.direction);
  }
  found.mean = found.mean / weights;
  if (!whole_share) return found;
  const double extra = MissingOutflow(lattice, cell, links, patch, velocity) / (6 * weights);
  for (double& along : found.along) along += extra;
  found.mean += extra * OutwardNormal(patch);
  return found;
}

WallView ViewWall(std::span<const CutLink> links, int patch) {
  WallView mean;
  WallView nearest = {{}, 2};
  double weights = 0;
  for (const CutLink& link : links) {
    if (link.patch != patch) continue;
    const WallView own = {
        *link.normal,
        link.fraction * std::abs(Dot(*link.normal, Vec3::From(StepOf(link.direction))))};
    mean.normal += Weight(link.direction) * own.normal;
    mean.distance += Weight(link.direction) * own.distance;
    weights += Weight(link.direction);
    if (own.distance < nearest.distance) nearest = own;
  }
  // In a narrow gap the two sides cancel.
  if (Norm(mean.normal) < 0.5 * weights) return {Normalized(nearest.normal), nearest.distance, 1};
  WallView view = {Normalized(mean.normal), mean.distance / weights};
  view.bend = Bend(view, links, patch);
  return view;
}

}  // namespace cumulo
