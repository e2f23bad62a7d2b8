#include "worker/geometry/mesh/placement.h"

#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>

#include <numbers>

#include "common/case/faces.h"
#include "common/case/refinement.h"
#include "worker/geometry/interval.h"

namespace cumulo {
namespace {

struct Unit {
  v1::Mesh::Units value;
  const char* name;
  double metres;
};
constexpr std::array<Unit, 4> kUnits = {{{v1::Mesh::UNITS_M, "m", 1},
                                         {v1::Mesh::UNITS_MM, "mm", 0.001},
                                         {v1::Mesh::UNITS_CM, "cm", 0.01},
                                         {v1::Mesh::UNITS_IN, "in", 0.0254}}};

const Unit& UnitOf(const v1::Mesh& mesh) {
  const auto unit = std::ranges::find(kUnits, mesh.units(), &Unit::value);
  return unit == kUnits.end() ? kUnits[0] : *unit;
}

// Takes the file's coordinates to the domain's.
class Transform {
 public:
  Transform(const v1::Mesh& mesh, const Unit& unit) {
    const double factor = unit.metres * (mesh.has_scale() ? mesh.scale() : 1);
    for (int axis = 0; axis < 3; ++axis) columns_[axis][axis] = factor;
    for (const v1::Rotation& rotation : mesh.rotate()) {
      for (Vec3& column : columns_) column = Rotated(column, rotation);
      const Vec3 center = Vec3::From(rotation.center());
      shift_ = center + Rotated(shift_ - center, rotation);
    }
    shift_ += Vec3::From(mesh.translate());
  }

  Vec3 operator()(const Vec3& p) const {
    return p.x * columns_[0] + p.y * columns_[1] + p.z * columns_[2] + shift_;
  }

  Bounds BoundsOf(const std::vector<Triangle>& triangles) const {
    Bounds box = kNoBounds;
    for (const Triangle& triangle : triangles) {
      for (const Vec3& corner : triangle) Include(box, (*this)(corner));
    }
    return box;
  }

 private:
  // Rodrigues' formula.
  static Vec3 Rotated(const Vec3& v, const v1::Rotation& rotation) {
    const Vec3 axis =
        rotation.axis().empty() ? Vec3::Unit(2) : Normalized(Vec3::From(rotation.axis()));
    const Vec3 along = Dot(axis, v) * axis;
    const double angle = rotation.degrees() * std::numbers::pi / 180;
    return along + std::cos(angle) * (v - along) + std::sin(angle) * Cross(axis, v);
  }

  std::array<Vec3, 3> columns_;
  Vec3 shift_;
};

Bounds DomainOf(const v1::Case& spec) {
  return {Vec3::From(spec.domain().min()), Vec3::From(spec.domain().max())};
}

double LongestSide(const Bounds& box, const v1::Case& spec) {
  const Vec3 size = box.max - box.min;
  return std::max({size.x, size.y, Dimensions(spec) == 3 ? size.z : 0});
}

// What is wrong with a mesh that has these bounds; empty if nothing is.
std::string Misfit(const Bounds& box, const v1::Case& spec, double largest_ratio) {
  const Bounds domain = DomainOf(spec);
  const double size = LongestSide(box, spec);
  if (!(size <= largest_ratio * LongestSide(domain, spec))) return "is far larger than the domain";
  for (int axis = 0; axis < 3; ++axis) {
    if (IsPeriodic(spec, axis)) continue;
    if (box.max[axis] < domain.min[axis] || box.min[axis] > domain.max[axis]) {
      return "lies outside the domain";
    }
  }
  return size < FinestCellSize(spec) ? "is smaller than one cell" : "";
}

std::string Describe(const Bounds& box, const v1::Case& spec) {
  const auto join = [&](const Vec3& v, const char* separator) {
    const std::array numbers = {v.x, v.y, v.z};
    return absl::StrJoin(numbers.begin(), numbers.begin() + Dimensions(spec), separator);
  };
  return absl::StrFormat("%s m, from [%s] to [%s]", join(box.max - box.min, " x "),
                         join(box.min, ", "), join(box.max, ", "));
}

std::string Advice(const v1::Mesh& mesh, const v1::Case& spec,
                   const std::vector<Triangle>& triangles) {
  // Where only the position is wrong, other units would shrink the mesh into the domain by chance.
  const double size = LongestSide(PlacedBounds(mesh, triangles), spec);
  if (size >= FinestCellSize(spec) && size <= LongestSide(DomainOf(spec), spec)) {
    return "Move it with `translate`, or move the domain";
  }
  std::vector<std::string> fitting;
  for (const Unit& unit : kUnits) {
    if (Misfit(Transform(mesh, unit).BoundsOf(triangles), spec, 1.5).empty()) {
      fitting.push_back(absl::StrFormat("`units: %s`", unit.name));
    }
  }
  if (fitting.empty()) return "Check its `units`, `scale` and `translate`, and the domain";
  return "It would fit with " + absl::StrJoin(fitting, " or ");
}

}  // namespace

Bounds PlacedBounds(const v1::Mesh& mesh, const std::vector<Triangle>& triangles) {
  return Transform(mesh, UnitOf(mesh)).BoundsOf(triangles);
}

absl::Status Place(const v1::Mesh& mesh, const v1::Case& spec, std::vector<Triangle>& triangles) {
  const Transform transform(mesh, UnitOf(mesh));
  const Bounds box = transform.BoundsOf(triangles);
  // Terrain may well be larger than the domain, and whoever states the units has thought of them.
  constexpr double kRatioWithUnits = 30, kRatioWithout = 3;
  const double largest_ratio =
      mesh.units() == v1::Mesh::UNITS_UNSPECIFIED ? kRatioWithout : kRatioWithUnits;
  if (const std::string misfit = Misfit(box, spec, largest_ratio); !misfit.empty()) {
    const bool may_be_meant = Misfit(box, spec, kRatioWithUnits).empty();
    return absl::InvalidArgumentError(
        absl::StrFormat("%s: it measures %s, and the domain %s, in cells of %g m. %s%s", misfit,
                        Describe(box, spec), Describe(DomainOf(spec), spec), FinestCellSize(spec),
                        Advice(mesh, spec, triangles),
                        may_be_meant ? ". If it is meant to be that large, say `units: m`" : ""));
  }
  const Vec3 lift = {0, 0, Dimensions(spec) == 2 ? -(box.min.z + box.max.z) / 2 : 0};
  for (Triangle& triangle : triangles) {
    for (Vec3& corner : triangle) corner = transform(corner) + lift;
  }
  return absl::OkStatus();
}

}  // namespace cumulo
