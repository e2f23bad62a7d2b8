#include "common/case/surroundings.h"

#include <absl/strings/str_format.h>

#include <cmath>
#include <numbers>

#include "common/case/faces.h"
#include "common/case/forcing_defaults.h"
#include "common/case/frame.h"
#include "common/case/scalars.h"
#include "common/case/velocity_profile.h"
#include "common/case/wording.h"

namespace cumulo {
namespace {

constexpr double kUsualHeight = 10;
// A stream that is within 60 degrees of a face's normal mainly crosses it.
constexpr double kCrossingCosine = 0.5;

// Exact at right angles, so that a wind along an axis has no other component.
std::pair<double, double> CosineAndSine(double degrees) {
  const auto clean = [](double value) { return std::abs(value) < 1e-14 ? 0 : value; };
  const double radians = degrees * std::numbers::pi / 180;
  return {clean(std::cos(radians)), clean(std::sin(radians))};
}

struct WindAxes {
  Vec3 drag, lift;
};

WindAxes AxesOf(const v1::Wind& wind, int dimensions) {
  const auto [ahead, left] =
      CosineAndSine(wind.has_from_degrees() ? 270 - wind.from_degrees() : wind.yaw());
  const auto [level, up] = CosineAndSine(wind.angle_of_attack());
  if (dimensions == 3) return {{level * ahead, left, up * ahead}, {-up, 0, level}};
  const Vec3 drag = wind.has_from_degrees() ? Vec3{ahead, left} : Vec3{level, up};
  return {drag, {-drag.y, drag.x}};
}

// As a formula, in the height above the lowest face.
std::string SpeedOf(const v1::Case& spec) {
  const v1::WindProfile& profile = spec.wind().profile();
  if (!spec.wind().has_profile()) return ShortestText(spec.wind().speed());
  if (profile.formula().has_string_value()) return profile.formula().string_value();
  if (profile.has_formula()) return ShortestText(profile.formula().number_value());
  const int up = Dimensions(spec) - 1;
  const std::string height =
      absl::StrFormat("max(%c - (%.17g), 0)", 'x' + up, spec.domain().min(up));
  const double reference = profile.has_height() ? profile.height() : kUsualHeight;
  if (profile.has_exponent()) {
    return absl::StrFormat("%.17g * (%s / %.17g)^%.17g", profile.speed(), height, reference,
                           profile.exponent());
  }
  const double roughness = profile.roughness_length();
  return absl::StrFormat("%.17g * ln(1 + %s / %.17g)",
                         profile.speed() / std::log1p(reference / roughness), height, roughness);
}

v1::Boundary& MutableFace(v1::Case& spec, int face) {
  v1::Boundaries& faces = *spec.mutable_boundaries();
  const auto* field = v1::Boundaries::descriptor()->FindFieldByName(kFaceNames[face]);
  return static_cast<v1::Boundary&>(
      *v1::Boundaries::GetReflection()->MutableMessage(&faces, field));
}

void SetIfEmpty(google::protobuf::RepeatedField<double>& list, const Vec3& vector, int size) {
  for (int axis = list.empty() ? 0 : size; axis < size; ++axis) list.Add(vector[axis] + 0.0);
}

void ApplyWind(v1::Case& spec) {
  const v1::Wind& wind = spec.wind();
  const int dimensions = Dimensions(spec);
  const auto [drag, lift] = AxesOf(wind, dimensions);
  v1::FarField stream;
  for (int axis = 0; axis < dimensions; ++axis) {
    google::protobuf::Value& component = *stream.add_velocity();
    component.set_number_value(drag[axis] * wind.speed() + 0.0);
    if (wind.has_profile() && drag[axis] != 0) {
      component.set_string_value(absl::StrFormat("%.17g * (%s)", drag[axis], SpeedOf(spec)));
    }
  }
  const bool grounded = wind.has_profile() || (wind.has_from_degrees() && dimensions == 3);
  for (int face = 0; face < 2 * dimensions; ++face) {
    if (IsPeriodic(spec, face / 2) || FaceOf(spec, face).kind_case() != v1::Boundary::KIND_NOT_SET)
      continue;
    if (!grounded || face != 2 * (dimensions - 1)) {
      *MutableFace(spec, face).mutable_far_field() = stream;
      continue;
    }
    v1::Wall& ground = *MutableFace(spec, face).mutable_wall();
    if (wind.profile().has_roughness_length())
      ground.set_roughness_length(wind.profile().roughness_length());
  }

  // From rest, the wind would leak through the far fields for several flow-throughs.
  if (!spec.has_initial()) *spec.mutable_initial()->mutable_velocity() = stream.velocity();

  v1::Reference& reference = *spec.mutable_reference();
  if (reference.drag_direction().empty() && reference.lift_direction().empty()) {
    SetIfEmpty(*reference.mutable_drag_direction(), drag, dimensions);
    SetIfEmpty(*reference.mutable_lift_direction(), lift, dimensions);
  }
  const double speed = wind.has_profile() ? wind.profile().speed() : wind.speed();
  if (!reference.has_velocity() && speed > 0) reference.set_velocity(speed);
}

absl::Status SettleFarField(v1::Case& spec, int face) {
  const v1::Boundary boundary = FaceOf(spec, face);
  CUMULO_ASSIGN_OR_RETURN(VelocityProfile velocity,
                          VelocityProfile::Of(boundary, spec.parameters(),
                                              KeyPath("boundaries", kFaceNames[face]), {}, 1));
  Vec3 middle = 0.5 * (Vec3::From(spec.domain().min()) + Vec3::From(spec.domain().max()));
  middle[face / 2] = (face % 2 == 0 ? spec.domain().min() : spec.domain().max())[face / 2];
  const Vec3 stream = velocity(middle);
  const double outward = (face % 2 == 0 ? -1 : 1) * stream[face / 2];
  if (outward > kCrossingCosine * Norm(stream)) MutableFace(spec, face).mutable_outlet();
  if (outward < -kCrossingCosine * Norm(stream)) {
    v1::Inlet& inlet = *MutableFace(spec, face).mutable_inlet();
    *inlet.mutable_velocity() = boundary.far_field().velocity();
    if (spec.wind().has_turbulence()) *inlet.mutable_turbulence() = spec.wind().turbulence();
  }
  return absl::OkStatus();
}

void DefaultSpin(v1::Body& body, int dimensions) {
  if (!body.surface().wall().has_rotation()) return;
  v1::Spin& spin = *body.mutable_surface()->mutable_wall()->mutable_rotation();
  SetIfEmpty(*spin.mutable_center(),
             Vec3::From(body.has_sphere() ? body.sphere().center() : body.cylinder().center()),
             dimensions);
  const auto& own = body.cylinder().axis();
  SetIfEmpty(*spin.mutable_axis(), own.empty() ? Vec3::Unit(2) : Vec3::From(own), 3);
}

}  // namespace

Vec3 WindDirection(const v1::Wind& wind, int dimensions) { return AxesOf(wind, dimensions).drag; }

absl::StatusOr<v1::Case> SpellOutSurroundings(v1::Case spec) {
  if (spec.has_wind()) ApplyWind(spec);
  for (int face = 0; face < kFaces; ++face) {
    if (!FaceOf(spec, face).has_far_field() || Frame::Of(spec).Sweeps(face)) continue;
    CUMULO_RETURN_IF_ERROR(SettleFarField(spec, face));
  }
  for (v1::Body& body : *spec.mutable_bodies()) DefaultSpin(body, Dimensions(spec));
  SpellOutForcing(spec);
  SpellOutScalars(spec);
  return spec;
}

}  // namespace cumulo
