#pragma once

#include <array>
#include <set>
#include <string>

#include "common/status.h"
#include "common/vec3.h"
#include "cumulo/v1/case.pb.h"

namespace cumulo {

inline constexpr std::array<const char*, 3> kAxisNames = {"x", "y", "z"};

// What the checks of a case are made from. Each rule records a fault and carries on. Only the first
// is reported.
class Rules {
 public:
  using Numbers = google::protobuf::RepeatedField<double>;

  explicit Rules(const v1::Case& spec);

 protected:
  bool Require(bool holds, const std::string& field, const std::string& message);
  void Positive(double number, const std::string& field);
  void NotNegative(double number, const std::string& field);
  void RequiredPositive(bool given, double number, const std::string& field,
                        const std::string& unit);
  void Vector(int size, const std::string& field);
  void OptionalVector(int size, const std::string& field);
  // An optional vector that may leave the plane of a 2D case.
  void SpatialVector(const Numbers& vector, const std::string& field);
  void Direction(const Numbers& vector, const std::string& field);
  // One that cannot leave the plane of a 2D case. It returns zero if none is given.
  Vec3 DirectionInPlane(const Numbers& vector, const std::string& field);
  void Perpendicular(const Vec3& vector, const Vec3& other, const std::string& field,
                     const std::string& other_name);
  void Corners(const Numbers& min, const Numbers& max, const std::string& field);
  void Name(const std::string& name, std::set<std::string>& taken, const std::string& owner);
  // A coordinate in the domain, which must be checked already.
  void InDomain(double at, int axis, const std::string& field);
  // A box that may be flat, and may reach beyond the domain, but not miss it.
  void Region(const Numbers& min, const Numbers& max, const std::string& field);
  // A Name that a file takes as it is.
  void FileName(const std::string& name, std::set<std::string>& taken, const std::string& owner);
  static std::string CommaAdvice(int size, int most);

  template <class Shape>
  void Round(const Shape& shape, const std::string& field) {
    Vector(shape.center().size(), field + ".center");
    RequiredPositive(shape.has_radius(), shape.radius(), field + ".radius", "m");
  }

  // The sphere, cylinder or box of a body or a zone, if it has one.
  template <class Owner>
  void SimpleShape(const Owner& owner, const std::string& field) {
    if (owner.has_sphere()) Round(owner.sphere(), field + ".sphere");
    if (owner.has_box()) Corners(owner.box().min(), owner.box().max(), field + ".box");
    if (!owner.has_cylinder()) return;
    const v1::Cylinder& cylinder = owner.cylinder();
    Round(cylinder, field + ".cylinder");
    Direction(cylinder.axis(), field + ".cylinder.axis");
    if (cylinder.has_length()) Positive(cylinder.length(), field + ".cylinder.length");
  }

  // A wall's rotation, or a frame's.
  template <class Rotation>
  void Turning(const Rotation& rotation, const std::string& field) {
    Require(rotation.has_rpm(), field + ".rpm", "is missing; give the turns a minute");
    SpatialVector(rotation.center(), field + ".center");
    Direction(rotation.axis(), field + ".axis");
    const Vec3 axis = Vec3::From(rotation.axis());
    Require(dimensions_ == 3 || (axis.x == 0 && axis.y == 0), field + ".axis",
            "must be z in a 2D case");
  }

  const v1::Case& spec_;
  int dimensions_;
  absl::Status fault_;
};

}  // namespace cumulo
