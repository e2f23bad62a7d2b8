#include "common/case/wind_tunnel.h"

#include <absl/strings/str_format.h>

#include <algorithm>
#include <cmath>

#include "common/case/faces.h"
#include "common/case/refinement.h"
#include "common/case/surroundings.h"
#include "common/case/wording.h"

namespace cumulo {
namespace {

using Tunnel = v1::WindTunnel;

struct Grade {
  double cells_across;
  int levels;
  // How often the wind passes the bodies, after kSettlingPassages.
  double averaged_passages;
};

Grade GradeOf(const Tunnel& tunnel) {
  if (tunnel.quality() == Tunnel::QUALITY_DRAFT) return {24, 3, 4};
  return tunnel.quality() == Tunnel::QUALITY_FINE ? Grade{160, 5, 12} : Grade{96, 4, 10};
}

constexpr double kSettlingPassages = 5;
// In widths of the bodies. They block under 1% of the section, with a ground too.
constexpr double kRoomAround = 5, kRoomAbove = 9, kRoomBehind = 8;

double WindSpeed(const v1::Wind& wind) {
  return wind.has_profile() ? wind.profile().speed() : wind.speed();
}

bool NeedsGround(const v1::Wind& wind) { return wind.has_profile() || wind.has_from_degrees(); }

Tunnel::Ground GroundOf(const v1::Case& spec, const Bounds& bodies) {
  const Tunnel& tunnel = spec.wind_tunnel();
  if (tunnel.ground() != Tunnel::GROUND_UNSPECIFIED) return tunnel.ground();
  const bool stands = std::abs(bodies.min.z) < 0.01 * (bodies.max.z - bodies.min.z) &&
                      spec.wind().angle_of_attack() == 0;
  return stands || tunnel.has_ground_height() || NeedsGround(spec.wind()) ? Tunnel::GROUND_FLOOR
                                                                          : Tunnel::GROUND_NONE;
}

void AddGround(Tunnel::Ground ground, const Vec3& flow, v1::Case& spec) {
  if (ground == Tunnel::GROUND_NONE || spec.boundaries().has_z_min()) return;
  // Such a wind brings its own, with its roughness.
  if (ground == Tunnel::GROUND_FLOOR && NeedsGround(spec.wind())) return;
  v1::Wall& wall = *spec.mutable_boundaries()->mutable_z_min()->mutable_wall();
  for (int axis = 0; ground == Tunnel::GROUND_ROAD && axis < 3; ++axis) {
    wall.add_velocity()->set_number_value(WindSpeed(spec.wind()) * flow[axis] + 0.0);
  }
}

absl::StatusOr<v1::Case> AroundCube(v1::Case spec, double half_side) {
  const Vec3 corner = {half_side, half_side, half_side};
  if (spec.wind_tunnel().has_ground_height())
    spec.mutable_wind_tunnel()->set_ground_height(-half_side);
  return SpellOutWindTunnel(std::move(spec), std::array{Bounds{-1 * corner, corner}});
}

}  // namespace

absl::Status CheckWindTunnel(const v1::Case& spec) {
  const char* instead =
      "follows from wind_tunnel; remove one of them. To change what a tunnel "
      "chose, edit the case.resolved.yaml of `cumulo check`";
  if (spec.has_domain()) return CaseError("domain", instead);
  if (!spec.refinement().empty()) return CaseError("refinement", instead);
  if (!(WindSpeed(spec.wind()) > 0)) {
    return CaseError(
        spec.wind().has_profile() ? "wind.profile.speed" : "wind.speed",
        "a wind_tunnel needs this, above 0, in m/s; it takes no formula for a profile");
  }
  for (int i = 0; i < spec.bodies_size(); ++i) {
    const v1::Body& body = spec.bodies(i);
    if (std::ranges::contains(std::array{body.sphere().center_size(), body.cylinder().center_size(),
                                         body.box().min_size()},
                              2)) {
      return CaseError(ItemPath("bodies", i),
                       "a wind_tunnel is 3D, so each point needs three numbers");
    }
    if (body.has_cylinder() && !body.cylinder().has_length()) {
      return CaseError(ItemPath("bodies", i) + ".cylinder.length",
                       "is missing; a wind_tunnel cannot hold an endless body");
    }
  }
  if (spec.bodies().empty() || std::ranges::any_of(spec.bodies(), IsVessel)) {
    return CaseError("bodies", "a wind_tunnel needs a body, and takes no vessel");
  }
  const Tunnel& tunnel = spec.wind_tunnel();
  if (tunnel.ground() > Tunnel::GROUND_NONE && spec.boundaries().has_z_min()) {
    return CaseError("boundaries.z_min", "is set by wind_tunnel.ground too; remove one of them");
  }
  if (tunnel.ground() == Tunnel::GROUND_NONE) {
    if (!tunnel.has_ground_height() && !NeedsGround(spec.wind())) return absl::OkStatus();
    return CaseError("wind_tunnel.ground",
                     "ground_height, wind.profile and wind.from_degrees need "
                     "a ground; remove `none`, or them");
  }
  const bool grounded = tunnel.ground() != Tunnel::GROUND_UNSPECIFIED || tunnel.has_ground_height();
  if (!grounded || spec.wind().angle_of_attack() == 0) return absl::OkStatus();
  return CaseError("wind.angle_of_attack",
                   "the wind would blow through the ground; turn the body "
                   "with mesh.rotate instead");
}

absl::StatusOr<v1::Case> SpellOutWindTunnel(v1::Case spec, std::span<const Bounds> each) {
  Bounds bodies = kNoBounds;
  for (const Bounds& body : each) {
    Include(bodies, body.min);
    Include(bodies, body.max);
  }
  const Vec3 flow = WindDirection(spec.wind(), 3);
  const double width = WidthAcross(bodies, flow, 3);
  if (!std::isnormal(width) || !std::isfinite(Norm(bodies.max - bodies.min))) {
    return CaseError("bodies", "a wind_tunnel needs bodies of a finite size above zero");
  }
  const Tunnel tunnel = spec.wind_tunnel();
  const Tunnel::Ground ground = GroundOf(spec, bodies);
  const double floor = tunnel.has_ground_height() ? tunnel.ground_height() : bodies.min.z;
  if (ground != Tunnel::GROUND_NONE && floor >= bodies.max.z) {
    return CaseError("wind_tunnel.ground_height",
                     absl::StrFormat("is above the bodies, whose top is at %g m", bodies.max.z));
  }
  spec.clear_wind_tunnel();
  const Grade grade = GradeOf(tunnel);
  double widest = 0;
  for (Bounds body : each) {
    if (ground != Tunnel::GROUND_NONE) body.min.z = std::clamp(floor, body.min.z, body.max.z);
    widest = std::max(widest, WidthAcross(body, flow, 3));
  }
  const double cell = std::ldexp(widest / grade.cells_across, grade.levels);
  double length = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double wake = kRoomBehind * flow[axis];
    const bool grounded = axis == 2 && ground != Tunnel::GROUND_NONE;
    const double low =
        grounded ? floor : bodies.min[axis] + width * (std::min(wake, 0.) - kRoomAround);
    const double high =
        bodies.max[axis] + width * (std::max(wake, 0.) + (grounded ? kRoomAbove : kRoomAround));
    // An even number of cells about the middle keeps a body's symmetry.
    const double side = 2 * cell * std::ceil((high - low) / cell / 2);
    spec.mutable_domain()->add_min(grounded ? low : (low + high - side) / 2);
    spec.mutable_domain()->add_max(spec.domain().min(axis) + side);
    length += std::abs(flow[axis]) * (bodies.max[axis] - bodies.min[axis]);
  }
  spec.mutable_domain()->set_cell_size(cell);
  v1::AutoRefinement& refinement = *spec.add_refinement()->mutable_auto_();
  refinement.set_cells_across(grade.cells_across);
  AddGround(ground, flow, spec);

  // A short body's wake takes longer than the body.
  const double passage = std::max(length, 3 * width) / WindSpeed(spec.wind());
  v1::Time& time = *spec.mutable_time();
  const double settled =
      time.has_average_from() ? time.average_from() : kSettlingPassages * passage;
  if (!time.has_end()) time.set_end(settled + grade.averaged_passages * passage);
  if (!time.has_average_from())
    time.set_average_from(settled < time.end() ? settled : time.end() / 2);
  return spec;
}

absl::StatusOr<v1::Case> VastTunnel(const v1::Case& spec) { return AroundCube(spec, 1e9); }

absl::StatusOr<v1::Case> LikelyTunnel(const v1::Case& spec) {
  v1::Case bare;
  *bare.mutable_wind_tunnel() = spec.wind_tunnel();
  *bare.mutable_fluid() = spec.fluid();
  *bare.mutable_solver() = spec.solver();
  *bare.mutable_bodies() = spec.bodies();
  for (v1::Body& body : *bare.mutable_bodies()) body.clear_solid();
  *bare.mutable_parameters() = spec.parameters();
  bare.mutable_wind()->set_speed(WindSpeed(spec.wind()));
  bare.mutable_output()->mutable_fields()->mutable_none();
  return AroundCube(std::move(bare), 0.5);
}

}  // namespace cumulo
