#include "worker/grid/motion.h"

#include <cmath>
#include <map>

#include "common/case/frame.h"

namespace cumulo {
namespace {

// The rms share of a turning surface's speed that may go through it. Facets allow more.
constexpr double kMostWobble = 0.02;
constexpr double kMostMeshWobble = 0.15;

// Sums over a body's surface, weighted by area.
struct Motion {
  VelocityProfile velocity;
  double top_speed = 0;
  double through = 0, speed = 0;
  double through_squared = 0, speed_squared = 0;
};

absl::Status CheckMotion(const v1::Body& body, const Surface& surface, const Motion& motion,
                         const Frame& frame) {
  const double wobble = body.has_sphere() || body.has_cylinder() ? kMostWobble : kMostMeshWobble;
  const v1::Wall& wall = surface.boundary.wall();
  const bool wobbles = motion.through_squared > wobble * wobble * motion.speed_squared;
  if (wobbles && frame.converts) {
    return CaseError(surface.field,
                     "a body that does not turn with the rotating frame must be one of revolution "
                     "about the frame's axis; check the center and the axis, or remove the wall's "
                     "own motion so that it turns too");
  }
  if (wobbles && wall.has_rotation() && wall.velocity().empty()) {
    return CaseError(
        surface.field + ".wall.rotation",
        "this moves the surface but not the shape, so the body must be one of revolution "
        "about the axis; check the center and the axis. A rotor or a fan needs a "
        "rotating frame: give the case a rotating_frame");
  }
  if (std::abs(motion.through) > 0.1 * motion.speed) {
    return CaseError(surface.field + ".wall.velocity",
                     "it would pump fluid through the wall; a wall can only slide along itself");
  }
  return absl::OkStatus();
}

}  // namespace

std::vector<Port> FindPorts(const Layout& layout, const std::vector<Surface>& surfaces) {
  std::array<double, kFaces> wet = {};
  layout.ForEachCutCell([&](const Lattice& own, const CutCell& cell, std::span<const CutLink>) {
    for (int axis = 0; axis < 3; ++axis) {
      if (cell.at[axis] == 0) wet[2 * axis] += own.area_share();
      if (cell.at[axis] == own.size[axis] - 1) wet[2 * axis + 1] += own.area_share();
    }
  });
  const Lattice& lattice = layout.coarsest();
  std::vector<Port> ports(surfaces.size());
  for (int patch = 0; patch < std::ssize(surfaces); ++patch) {
    const Surface& surface = surfaces[patch];
    if (!surface.plane || !surface.is_given()) continue;
    const bool face = patch < kFaces;
    const double share = face ? wet[patch] * lattice.size[patch / 2] / lattice.cells() : 1;
    ports[patch] = {surface.boundary,
                    surface.field,
                    surface.plane->center,
                    surface.plane->normal,
                    share * surface.plane->area,
                    face ? patch : -1};
  }
  return ports;
}

absl::StatusOr<double> FindSurfaceSpeed(const v1::Case& spec, const Layout& layout,
                                        const std::vector<Surface>& surfaces) {
  const Frame frame = Frame::Of(spec);
  const auto slides = [&](const Surface& surface) {
    return !surface.plane && (frame.converts ? !IsCarried(surface.boundary) : surface.moving);
  };
  std::map<int, Motion> motions;
  for (int body = 0; body < spec.bodies_size(); ++body) {
    const Surface& surface = surfaces[kFaces + body];
    if (!slides(surface)) continue;
    CUMULO_ASSIGN_OR_RETURN(
        motions[body].velocity,
        VelocityProfile::Of(surface.boundary, spec.parameters(), surface.field, {}, 1));
  }
  if (motions.empty()) return 0;
  absl::Status fault;
  layout.ForEachCutCell(
      [&](const Lattice& lattice, const CutCell& cell, std::span<const CutLink> links) {
        for (const CutLink& link : links) {
          const Surface& surface = surfaces[link.patch];
          if (!slides(surface)) continue;
          Motion& motion = motions[surface.body];
          const Vec3 point = PointOn(lattice, cell.at, link);
          const Vec3 velocity = motion.velocity(point) - frame.VelocityAt(point);
          const double speed = Norm(velocity);
          if (!std::isfinite(speed) && fault.ok()) {
            fault = NotFinite(surface.field + ".wall.velocity", point, lattice.dimensions);
          }
          const double area = AreaOf(lattice, link);
          const double through = Dot(velocity, *link.normal);
          motion.top_speed = std::max(motion.top_speed, speed);
          motion.through += area * through;
          motion.speed += area * speed;
          motion.through_squared += area * through * through;
          motion.speed_squared += area * speed * speed;
        }
      });
  CUMULO_RETURN_IF_ERROR(fault);
  double top_speed = 0;
  for (const auto& [body, motion] : motions) {
    const Surface& surface = surfaces[kFaces + body];
    // A rotation that is the frame's own leaves only rounding.
    if (motion.top_speed < 1e-6 * std::abs(frame.rate) * layout.coarsest().cell_size) continue;
    CUMULO_RETURN_IF_ERROR(CheckMotion(spec.bodies(body), surface, motion, frame));
    CUMULO_ASSIGN_OR_RETURN(const Swing swing, SwingOf(spec, surface.boundary, surface.field));
    top_speed = std::max(top_speed, swing.peak() * motion.top_speed);
  }
  return top_speed;
}

}  // namespace cumulo
