#include "worker/solver/resolve.h"

#include "common/plan/output_plan.h"
#include "common/plan/particle_plan.h"

namespace cumulo {
namespace {

using Numbers = google::protobuf::RepeatedField<double>;

void Assign(Numbers& list, const Vec3& vector, int dimensions) {
  list.Clear();
  for (int axis = 0; axis < dimensions; ++axis) list.Add(vector[axis] + 0.0);  // No -0.
}

// The part of `usual` that is normal to a unit vector; or of `spare`, if little is left.
Vec3 NormalTo(const Vec3& unit, const Vec3& usual, const Vec3& spare) {
  const Vec3& chosen = std::abs(Dot(unit, usual)) < 0.999 ? usual : spare;
  return Normalized(chosen - Dot(chosen, unit) * unit);
}

void ResolveReference(v1::Case& spec, const Plan& plan, const Outline& outline) {
  const int dimensions = plan.lattice.dimensions;
  const auto [drag, lift] = ForceAxes(spec);
  v1::Reference& reference = *spec.mutable_reference();
  Assign(*reference.mutable_drag_direction(), drag, dimensions);
  Assign(*reference.mutable_lift_direction(), lift, dimensions);
  Assign(*reference.mutable_moment_center(), Vec3::From(reference.moment_center()), dimensions);
  if (!reference.has_pressure()) reference.set_pressure(plan.units.pressure_offset);
  if (!reference.has_velocity() && plan.drivers.inlet_speed) {
    reference.set_velocity(*plan.drivers.inlet_speed);
  }
  if (!reference.has_length() && outline.width > 0) reference.set_length(outline.width);
  if (!reference.has_area() && outline.area > 0) reference.set_area(outline.area);
}

void ResolveBody(v1::Body& body) {
  if (!body.surface().has_slip()) body.mutable_surface()->mutable_wall();
  if (body.has_cylinder() && body.cylinder().axis().empty()) {
    Assign(*body.mutable_cylinder()->mutable_axis(), Vec3::Unit(2), 3);
  }
  if (!body.has_mesh()) return;
  v1::Mesh& mesh = *body.mutable_mesh();
  if (mesh.units() == v1::Mesh::UNITS_UNSPECIFIED) mesh.set_units(v1::Mesh::UNITS_M);
  if (!mesh.has_scale()) mesh.set_scale(1);
}

}  // namespace

Axes ForceAxes(const v1::Case& spec) {
  const v1::Reference& given = spec.reference();
  const Vec3 forward = Vec3::Unit(0);
  const Vec3 up = Vec3::Unit(Dimensions(spec) - 1);
  const Vec3 drag = Vec3::From(given.drag_direction());
  const Vec3 lift = Vec3::From(given.lift_direction());
  if (lift == Vec3{}) {
    const Vec3 unit = drag == Vec3{} ? forward : Normalized(drag);
    return {unit, NormalTo(unit, up, -1 * forward)};
  }
  const Vec3 unit = Normalized(lift);
  return {NormalTo(unit, drag == Vec3{} ? forward : Normalized(drag), up), unit};
}

v1::Case Resolve(v1::Case spec, const Plan& plan, const Outline& outline) {
  ResolveReference(spec, plan, outline);
  for (v1::Body& body : *spec.mutable_bodies()) ResolveBody(body);
  spec.mutable_time()->set_average_from(AverageFrom(spec.time()));

  *spec.mutable_output() = OutputOf(spec);

  ResolveParticles(spec, plan);
  *spec.mutable_solver() = plan.solver;
  return spec;
}

}  // namespace cumulo
