#include "common/case/rules.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <absl/strings/ascii.h>
#include <cmath>

#include "common/case/faces.h"
#include "common/case/wording.h"

namespace cumulo {

Rules::Rules(const v1::Case& spec) : spec_(spec), dimensions_(Dimensions(spec)) {}

bool Rules::Require(bool holds, const std::string& field, const std::string& message) {
  if (!holds && fault_.ok()) fault_ = CaseError(field, message);
  return holds;
}

void Rules::Positive(double number, const std::string& field) {
  Require(number > 0, field, "must be above zero, but is " + ShortestText(number));
}

void Rules::NotNegative(double number, const std::string& field) {
  Require(number >= 0, field, "cannot be negative, but is " + ShortestText(number));
}

void Rules::RequiredPositive(bool given, double number, const std::string& field,
                             const std::string& unit) {
  Require(given, field, "is missing; give it in " + unit);
  Positive(number, field);
}

void Rules::Vector(int size, const std::string& field) {
  Require(size > 0, field, absl::StrCat("is missing; give a list of ", dimensions_, " numbers"));
  Require(size == dimensions_, field,
          absl::StrFormat("needs %d numbers in a %dD case, like domain.min, but has %d%s",
                          dimensions_, dimensions_, size, CommaAdvice(size, dimensions_)));
}

std::string Rules::CommaAdvice(int size, int most) {
  return size > most ? absl::StrCat("; ", kDecimalPointAdvice) : "";
}

void Rules::OptionalVector(int size, const std::string& field) {
  if (size > 0) Vector(size, field);
}

void Rules::SpatialVector(const Numbers& vector, const std::string& field) {
  if (vector.size() != 3) OptionalVector(vector.size(), field);
}

void Rules::Direction(const Numbers& vector, const std::string& field) {
  SpatialVector(vector, field);
  Require(vector.empty() || std::isnormal(Norm(Vec3::From(vector))), field,
          "must point somewhere; give x, y, z or a vector with a length near 1");
}

Vec3 Rules::DirectionInPlane(const Numbers& vector, const std::string& field) {
  Direction(vector, field);
  const Vec3 direction = Vec3::From(vector);
  Require(dimensions_ == 3 || direction.z == 0, field, "must lie in the x-y plane of a 2D case");
  return direction;
}

void Rules::Perpendicular(const Vec3& vector, const Vec3& other, const std::string& field,
                          const std::string& other_name) {
  // The cosine between directions that count as perpendicular; four digits of each are enough.
  constexpr double kTolerance = 1e-3;
  Require(std::abs(Dot(vector, other)) <= kTolerance * Norm(vector) * Norm(other), field,
          "must be perpendicular to " + other_name);
}

void Rules::Corners(const Numbers& min, const Numbers& max, const std::string& field) {
  Vector(min.size(), field + ".min");
  Vector(max.size(), field + ".max");
  for (int axis = 0; fault_.ok() && axis < dimensions_; ++axis) {
    Require(max[axis] > min[axis], field + ".max",
            absl::StrFormat("must be above min along %s, but %s is not above %s", kAxisNames[axis],
                            ShortestText(max[axis]), ShortestText(min[axis])));
  }
}

void Rules::Name(const std::string& name, std::set<std::string>& taken, const std::string& owner) {
  const std::string field = owner + ".name";
  Require(!name.empty(), field, "is missing; give a name for the results");
  Require(taken.insert(name).second, field,
          QuotedExcerpt(name) + " is used twice; choose another name");
}

void Rules::InDomain(double at, int axis, const std::string& field) {
  const double min = spec_.domain().min(axis);
  const double max = spec_.domain().max(axis);
  // A formula for a point on a face may miss it by a rounding error.
  const double slack = 1e-9 * (max - min);
  Require(
      at >= min - slack && at <= max + slack, field,
      absl::StrFormat("is outside the domain: %s is %s, not between %s and %s", kAxisNames[axis],
                      ShortestText(at), ShortestText(min), ShortestText(max)));
}

void Rules::Region(const Numbers& min, const Numbers& max, const std::string& field) {
  Vector(min.size(), field + ".min");
  Vector(max.size(), field + ".max");
  for (int axis = 0; fault_.ok() && axis < dimensions_; ++axis) {
    Require(max[axis] >= min[axis], field + ".max",
            absl::StrCat("must not be below min along ", kAxisNames[axis]));
    if (min[axis] > spec_.domain().min(axis)) InDomain(min[axis], axis, field + ".min");
    if (max[axis] < spec_.domain().max(axis)) InDomain(max[axis], axis, field + ".max");
  }
}

void Rules::FileName(const std::string& name, std::set<std::string>& taken,
                     const std::string& owner) {
  constexpr size_t kLongest = 64;
  // Some file systems ignore letter case.
  Name(absl::AsciiStrToLower(name), taken, owner);
  const auto is_plain = [](char c) { return absl::ascii_isalnum(c) || c == '_' || c == '-'; };
  Require(name.size() <= kLongest && name[0] != '-' && std::ranges::all_of(name, is_plain),
          owner + ".name",
          absl::StrFormat("%s names a file; use up to %d letters, digits, _ and inner -",
                          QuotedExcerpt(name), kLongest));
}

}  // namespace cumulo
