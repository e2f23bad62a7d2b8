#pragma once

#include <map>
#include <string>
#include <vector>

#include "common/case/formula.h"

namespace cumulo {

// Fills in the defaults of a case's scalars.
void SpellOutScalars(v1::Case& spec);

std::vector<std::string> ScalarNames(const v1::Case& spec);

// The scalar that solids conduct and that results in watts are of, or -1.
int HeatScalar(const v1::Case& spec);

// In J/(m^3 K); zero if the case gives no specific heat.
double HeatCapacity(const v1::Fluid& fluid);

bool IsBuoyant(const v1::Case& spec);

// A protobuf map's order is left to chance.
template <class Value>
std::map<std::string, Value> Sorted(const google::protobuf::Map<std::string, Value>& entries) {
  return {entries.begin(), entries.end()};
}

// The settings of a checked case's scalar, in its own unit and SI. Each thread needs its own copy.

Formula InitialValue(const v1::Case& spec, int scalar);

// What a surface is given.
struct SurfaceSetting {
  enum Kind { kNone, kValue, kFlux, kTotalFlux };

  // `name` is that of a surface. A part has its body's setting, unless it has its own.
  static SurfaceSetting Of(const v1::Case& spec, int scalar, const std::string& name,
                           const std::string& body = "");

  double At(const Vec3& point) { return factor * formula(point); }

  Kind kind = kNone;
  // The surface that the case names, and the setting's path.
  std::string owner = {}, field = {};
  Formula formula = Formula();
  double factor = 1;
};

// What a source adds each second; on a street, for each vehicle.
double RateOf(const v1::ScalarSource& source, const v1::Fluid& fluid);

}  // namespace cumulo
