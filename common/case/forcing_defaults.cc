#include "common/case/forcing_defaults.h"

#include "common/case/faces.h"
#include "common/case/refinement.h"

namespace cumulo {
namespace {

// A saloon car, in m, and the 7.5 m of road that Nagel and Schreckenberg give it.
constexpr double kVehicleLength = 4.5;
constexpr double kVehicleWidth = 1.8;
constexpr double kVehicleHeight = 1.5;
constexpr double kSpacingOverLength = 7.5 / kVehicleLength;
constexpr double kDawdling = 0.2;
constexpr double kDiscCells = 3;

void FillVector(google::protobuf::RepeatedField<double>& list, const Vec3& vector, int size) {
  if (!list.empty()) return;
  for (int axis = 0; axis < size; ++axis) list.Add(vector[axis] + 0.0);
}

void SpellOutTraffic(v1::Traffic& traffic, int dimensions) {
  if (!traffic.has_length()) traffic.set_length(kVehicleLength);
  if (!traffic.has_width()) traffic.set_width(kVehicleWidth);
  if (!traffic.has_height() && dimensions == 3) traffic.set_height(kVehicleHeight);
  if (!traffic.has_spacing()) traffic.set_spacing(kSpacingOverLength * traffic.length());
  if (!traffic.has_dawdling()) traffic.set_dawdling(kDawdling);
}

void SpellOutZone(v1::Zone& zone, const v1::Case& spec) {
  if (zone.has_cylinder()) FillVector(*zone.mutable_cylinder()->mutable_axis(), Vec3::Unit(2), 3);
  if (zone.has_traffic()) SpellOutTraffic(*zone.mutable_traffic(), Dimensions(spec));
  if (zone.has_actuator_disc() && !zone.actuator_disc().has_thickness()) {
    v1::ActuatorDisc& disc = *zone.mutable_actuator_disc();
    disc.set_thickness(kDiscCells * CellSizeAt(spec, Vec3::From(disc.center())));
  }
  if (!zone.has_porous()) return;
  v1::Porous& porous = *zone.mutable_porous();
  if (std::max({porous.darcy_size(), porous.permeability_size(), porous.forchheimer_size()}) > 1) {
    const std::array<Vec3, 3> axes = PrincipalAxes(porous);
    FillVector(*porous.mutable_first_direction(), axes[0], Dimensions(spec));
    FillVector(*porous.mutable_second_direction(), axes[1], Dimensions(spec));
  }
}

}  // namespace

void SpellOutForcing(v1::Case& spec) {
  if (spec.has_flow_control() && !spec.domain().periodic().empty()) {
    FillVector(*spec.mutable_flow_control()->mutable_axis(),
               Vec3::Unit(spec.domain().periodic(0) - v1::AXIS_X), Dimensions(spec));
  }
  if (spec.has_rotating_frame()) {
    v1::RotatingFrame& frame = *spec.mutable_rotating_frame();
    FillVector(*frame.mutable_center(), {}, Dimensions(spec));
    FillVector(*frame.mutable_axis(), Vec3::Unit(2), 3);
    if (frame.velocities() == v1::RotatingFrame::VELOCITIES_UNSPECIFIED) {
      frame.set_velocities(v1::RotatingFrame::VELOCITIES_AT_REST);
    }
  }
  for (v1::Zone& zone : *spec.mutable_zones()) SpellOutZone(zone, spec);
}

std::array<Vec3, 3> PrincipalAxes(const v1::Porous& porous) {
  const Vec3 first = porous.first_direction().empty()
                         ? Vec3::Unit(0)
                         : Normalized(Vec3::From(porous.first_direction()));
  Vec3 second = Vec3::From(porous.second_direction());
  if (second == Vec3{}) second = Vec3::Unit(std::abs(first.y) < 1 - 1e-6 ? 1 : 0);
  second = Normalized(second - Dot(second, first) * first);
  return {first, second, Cross(first, second)};
}

double LengthOf(const v1::Traffic& traffic) {
  double length = 0;
  for (int i = 1; i < traffic.points_size(); ++i) {
    length += Norm(Vec3::From(traffic.points(i).at()) - Vec3::From(traffic.points(i - 1).at()));
  }
  return length;
}

double SitesOf(const v1::Traffic& traffic) {
  return std::floor(LengthOf(traffic) / traffic.spacing() * (1 + 1e-9));
}

}  // namespace cumulo
