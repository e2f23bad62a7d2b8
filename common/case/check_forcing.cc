#include "common/case/check_forcing.h"

#include <absl/strings/str_format.h>

#include "common/case/check_limits.h"
#include "common/case/faces.h"
#include "common/case/forcing_defaults.h"
#include "common/case/frame.h"
#include "common/case/rules.h"
#include "common/case/surroundings.h"
#include "common/case/wording.h"
#include "common/limits.h"

namespace cumulo {
namespace {

class ZoneRules : Rules {
 public:
  using Rules::Rules;

  // `filled` is the case with its defaults.
  absl::Status Check(const v1::Case& filled) {
    std::set<std::string> names(kFaceNames.begin(), kFaceNames.end());
    names.insert("total");
    for (const v1::Section& section : spec_.sections()) names.insert(section.name());
    for (const v1::Body& body : spec_.bodies()) {
      names.insert(body.name());
      for (const v1::Opening& opening : body.openings()) names.insert(opening.name());
    }
    for (int i = 0; fault_.ok() && i < spec_.zones_size(); ++i) {
      const v1::Zone& zone = spec_.zones(i);
      const std::string field = ItemPath("zones", i);
      Name(zone.name(), names, field);
      const auto feeds = [&](const v1::Scalar& scalar) {
        return scalar.sources().contains(zone.name());
      };
      Require(
          zone.kind_case() != v1::Zone::KIND_NOT_SET || std::ranges::any_of(spec_.scalars(), feeds),
          field,
          "does nothing; give it porous, fan, actuator_disc or traffic, or name it in a scalar's "
          "sources");
      CheckShape(zone, field);
      if (zone.has_porous()) CheckPorous(zone.porous(), field + ".porous");
      if (zone.has_fan()) Vector(zone.fan().velocity_size(), field + ".fan.velocity");
      if (zone.has_actuator_disc()) CheckDisc(zone.actuator_disc(), field + ".actuator_disc");
      if (zone.has_traffic()) CheckTraffic(filled.zones(i).traffic(), field + ".traffic");
    }
    return fault_;
  }

 private:
  void CheckShape(const v1::Zone& zone, const std::string& field) {
    const bool has_shape = zone.shape_case() != v1::Zone::SHAPE_NOT_SET;
    if (!zone.has_actuator_disc() && !zone.has_traffic()) {
      Require(has_shape, field, "has no shape; give a box, cylinder or sphere");
    } else {
      Require(!has_shape, field,
              "an actuator disc and traffic have shapes of their own; remove the box, cylinder or "
              "sphere");
    }
    SimpleShape(zone, field);
  }

  void Coefficients(const Numbers& values, const std::string& field) {
    Require(values.size() <= 1 || values.size() == dimensions_, field,
            absl::StrFormat("needs one number, or one for each of the %d principal directions",
                            dimensions_));
    for (const double value : values) NotNegative(value, field);
  }

  void CheckPorous(const v1::Porous& porous, const std::string& field) {
    const int most =
        std::max({porous.darcy_size(), porous.permeability_size(), porous.forchheimer_size()});
    Require(most > 0, field,
            "has no resistance; give darcy in 1/m^2, permeability in m^2 or forchheimer in 1/m");
    Require(porous.darcy().empty() || porous.permeability().empty(), field + ".permeability",
            "cannot be given together with darcy; keep one");
    Coefficients(porous.darcy(), field + ".darcy");
    for (const double value : porous.permeability()) Positive(value, field + ".permeability");
    Coefficients(porous.permeability(), field + ".permeability");
    Coefficients(porous.forchheimer(), field + ".forchheimer");
    Require(most > 1 || porous.first_direction().empty(), field + ".first_direction",
            "has no effect on a medium that is the same in all directions; give a coefficient as "
            "a list, or remove it");
    Require(porous.second_direction().empty() || !porous.first_direction().empty(),
            field + ".second_direction", "needs a first_direction");
    const Vec3 first = DirectionInPlane(porous.first_direction(), field + ".first_direction");
    const Vec3 second = DirectionInPlane(porous.second_direction(), field + ".second_direction");
    Perpendicular(second, first, field + ".second_direction", "first_direction");
  }

  void CheckDisc(const v1::ActuatorDisc& disc, const std::string& field) {
    Round(disc, field);
    Require(!disc.axis().empty(), field + ".axis",
            "is missing; give x, y, z or a vector, along which the thrust on the disc counts");
    DirectionInPlane(disc.axis(), field + ".axis");
    Require(disc.inner_radius() >= 0 && disc.inner_radius() < disc.radius(),
            field + ".inner_radius", "must be at least 0 and below the radius");
    if (disc.has_thickness()) Positive(disc.thickness(), field + ".thickness");
    Require(disc.has_thrust(), field + ".thrust", "is missing; give it in N");
  }

  void CheckPoints(const v1::Traffic& traffic, const std::string& field) {
    Require(traffic.points_size() >= 2, field, "needs at least two, such as [[0, 0], [100, 0]]");
    fault_.Update(CheckCount(field, traffic.points_size(), kMostStreetPoints));
    for (int i = 0; fault_.ok() && i < traffic.points_size(); ++i) {
      Vector(traffic.points(i).at_size(), ItemPath(field, i));
      if (i == 0) continue;
      const Vec3 step = Vec3::From(traffic.points(i).at()) - Vec3::From(traffic.points(i - 1).at());
      Require(std::hypot(step.x, step.y) > std::abs(step.z), ItemPath(field, i),
              "is the same as the point before, or over 45 degrees above or below it; z is up");
    }
  }

  void CheckTraffic(const v1::Traffic& traffic, const std::string& field) {
    CheckPoints(traffic, field + ".points");
    RequiredPositive(traffic.has_speed_limit(), traffic.speed_limit(), field + ".speed_limit",
                     "m/s");
    Positive(traffic.length(), field + ".length");
    Positive(traffic.width(), field + ".width");
    if (dimensions_ == 3) Positive(traffic.height(), field + ".height");
    Require(dimensions_ == 3 || !traffic.has_height(), field + ".height",
            "a 2D case is seen from above; remove it");
    Require(traffic.spacing() >= traffic.length(), field + ".spacing",
            "must be at least a vehicle's length, " + ShortestText(traffic.length()) + " m");
    Require(traffic.dawdling() >= 0 && traffic.dawdling() < 1, field + ".dawdling",
            "must be at least 0 and below 1; 20% is 0.2");
    const double sites = SitesOf(traffic);
    Require(sites >= 2 && sites <= kMostStreetSites, field + ".points",
            absl::StrFormat("the street is %.6g m long, which must be from 2 to %d times the "
                            "spacing of %.6g m; check the units, or split it",
                            LengthOf(traffic), kMostStreetSites, traffic.spacing()));
    Require(traffic.has_vehicles(), field + ".vehicles", "is missing; give their number");
    Require(traffic.vehicles() >= 0 && traffic.vehicles() <= sites, field + ".vehicles",
            absl::StrFormat("must be from 0 to %g, which fill the street", sites));
  }
};

class FrameRules : Rules {
 public:
  using Rules::Rules;

  absl::Status CheckSettings() {
    if (spec_.has_flow_control()) CheckFlowControl(spec_.flow_control());
    if (spec_.has_rotating_frame()) Turning(spec_.rotating_frame(), "rotating_frame");
    return fault_;
  }

  // For a case whose surroundings are spelled out, and whose velocities are measured at rest.
  absl::Status CheckConversions() {
    frame_ = Frame::Of(spec_);
    for (int face = 0; face < 2 * dimensions_; ++face) CheckFace(face);
    for (int i = 0; i < spec_.bodies_size(); ++i) CheckBody(spec_.bodies(i), ItemPath("bodies", i));
    for (int i = 0; i < spec_.zones_size(); ++i) {
      Require(!spec_.zones(i).has_traffic(), ItemPath("zones", i) + ".traffic",
              "a street cannot lie in a rotating frame; remove one of them");
    }
    Require(spec_.solver().collision() != v1::Solver::COLLISION_CUMULANT4_ADVECTION,
            "solver.collision",
            "cumulant4_advection needs rotating_frame.velocities: relative; use cumulant4");
    return fault_;
  }

 private:
  void CheckFlowControl(const v1::FlowControl& control) {
    Require(!spec_.domain().periodic().empty(), "flow_control",
            "needs an axis in domain.periodic; between open faces, give an inlet a flow_rate");
    Require(control.target_case() != v1::FlowControl::TARGET_NOT_SET, "flow_control",
            "holds nothing; give a flow_rate in m^3/s or a bulk_velocity in m/s");
    const Vec3 way = DirectionInPlane(control.axis(), "flow_control.axis");
    for (int axis = 0; axis < dimensions_; ++axis) {
      Require(way[axis] == 0 || (IsPeriodic(spec_, axis) && std::abs(way[axis]) == Norm(way)),
              "flow_control.axis", "must be one of the axes in domain.periodic");
    }
  }

  Frame::Look Look(const v1::Boundary& boundary, const std::string& field) const {
    return frame_.LookOf(*VelocityProfile::Of(boundary, spec_.parameters(), field, frame_.axis, 1),
                         spec_.domain());
  }

  void CheckFace(int face) {
    const v1::Boundary& boundary = FaceOf(spec_, face);
    const std::string field = KeyPath("boundaries", kFaceNames[face]);
    if (frame_.Sweeps(face)) {
      Require(!IsPeriodic(spec_, face / 2), "domain.periodic",
              absl::StrFormat("a flow that repeats along %s, across the rotating frame's axis, has "
                              "no velocity at rest; add rotating_frame.velocities: relative",
                              kAxisNames[face / 2]));
      Require(boundary.has_far_field() || boundary.kind_case() == v1::Boundary::KIND_NOT_SET, field,
              "this face sweeps round with the rotating frame, so it must be a far_field; for a "
              "casing, put the flow inside a cylinder and leave the face out, and for a box that "
              "turns, add rotating_frame.velocities: relative");
    }
    Require(!boundary.inlet().has_turbulence(),
            spec_.wind().has_turbulence() ? "wind.turbulence" : field + ".inlet.turbulence",
            "is not available in a rotating frame; remove it");
    const Frame::Look look = Look(boundary, field);
    if (look == Frame::Look::kSteady) return;
    Require(!boundary.has_wall(), field, kAsymmetricWall);
    Require(look == Frame::Look::kCrossWind, field,
            "in a rotating frame, the velocity must be symmetric about the axis, or the same all "
            "round it, such as a uniform wind");
    Require(spec_.absorbing_layers().empty(), "absorbing_layers",
            "they would damp a wind across the rotating frame's axis; remove them");
  }

  void CheckBody(const v1::Body& body, const std::string& field) {
    Require(Look(body.surface(), field) == Frame::Look::kSteady, field + ".surface",
            kAsymmetricWall);
    for (int i = 0; i < body.openings_size(); ++i) {
      const std::string item = ItemPath(field + ".openings", i);
      const v1::Inlet& inlet = body.openings(i).inlet();
      Require(IsCarried(body.surface()), item,
              "only a vessel that turns with the rotating frame can have openings; let this one "
              "reach through the domain's faces, and make those the inlet and the outlet");
      Require(inlet.velocity().empty() && !inlet.has_table(), item + ".inlet",
              "turns with the rotating frame, so give it a speed, a flow_rate or a pressure");
    }
  }

  static constexpr char kAsymmetricWall[] =
      "in a rotating frame, a wall's own motion must be symmetric about the frame's axis; check "
      "its velocity, or its rotation's center and axis";

  Frame frame_;
};

}  // namespace

absl::Status CheckForcing(const v1::Case& spec) {
  CUMULO_RETURN_IF_ERROR(FrameRules(spec).CheckSettings());
  if (spec.zones().empty() && !spec.has_rotating_frame()) return absl::OkStatus();
  CUMULO_ASSIGN_OR_RETURN(const v1::Case filled, SpellOutSurroundings(spec));
  CUMULO_RETURN_IF_ERROR(ZoneRules(spec).Check(filled));
  return Frame::Of(spec).converts ? FrameRules(filled).CheckConversions() : absl::OkStatus();
}

}  // namespace cumulo
