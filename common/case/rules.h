#pragma once

#include <array>
#include <set>
#include <string>

#include "common/status.h"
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
  void RequiredPositive(bool given, double number, const std::string& field,
                        const std::string& unit);
  void Vector(int size, const std::string& field);
  void OptionalVector(int size, const std::string& field);
  // An optional vector that may leave the plane of a 2D case.
  void SpatialVector(const Numbers& vector, const std::string& field);
  void Direction(const Numbers& vector, const std::string& field);
  void Corners(const Numbers& min, const Numbers& max, const std::string& field);
  void Name(const std::string& name, std::set<std::string>& taken, const std::string& owner);
  // A coordinate in the domain, which must be checked already.
  void InDomain(double at, int axis, const std::string& field);
  static std::string CommaAdvice(int size, int most);

  const v1::Case& spec_;
  int dimensions_;
  absl::Status fault_;
};

}  // namespace cumulo
