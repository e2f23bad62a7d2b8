#include "common/case/scalars.h"

#include <algorithm>
#include <ranges>

#include "common/case/faces.h"
#include "common/case/wording.h"

namespace cumulo {
namespace {

constexpr double kUsualTurbulentPrandtl = 0.85;
constexpr double kEarthGravity = 9.81;

Formula ParseChecked(const google::protobuf::Value& value, const v1::Case& spec) {
  return Formula::Parse(value, spec.parameters(), "").value_or(Formula());
}

}  // namespace

void SpellOutScalars(v1::Case& spec) {
  for (v1::Scalar& scalar : *spec.mutable_scalars()) {
    if (!scalar.has_initial()) scalar.mutable_initial()->set_number_value(0);
    if (!scalar.has_turbulent_prandtl()) scalar.set_turbulent_prandtl(kUsualTurbulentPrandtl);
    if (!scalar.has_limiter()) scalar.set_limiter(true);
    if (!scalar.has_buoyancy()) continue;
    v1::Buoyancy& buoyancy = *scalar.mutable_buoyancy();
    if (buoyancy.gravity().empty()) {
      buoyancy.mutable_gravity()->Resize(Dimensions(spec) - 1, 0);
      buoyancy.add_gravity(-kEarthGravity);
    }
    Formula initial = ParseChecked(scalar.initial(), spec);
    if (!buoyancy.has_reference() && initial.constant()) buoyancy.set_reference(initial({}));
  }
}

std::vector<std::string> ScalarNames(const v1::Case& spec) {
  return std::ranges::to<std::vector>(std::views::transform(spec.scalars(), &v1::Scalar::name));
}

int HeatScalar(const v1::Case& spec) {
  const auto named = std::ranges::find(spec.scalars(), "temperature", &v1::Scalar::name);
  if (named != spec.scalars().end()) return static_cast<int>(named - spec.scalars().begin());
  return spec.scalars_size() == 1 ? 0 : -1;
}

double HeatCapacity(const v1::Fluid& fluid) { return fluid.density() * fluid.specific_heat(); }

bool IsBuoyant(const v1::Case& spec) {
  return std::ranges::any_of(spec.scalars(), &v1::Scalar::has_buoyancy);
}

Formula InitialValue(const v1::Case& spec, int scalar) {
  return ParseChecked(spec.scalars(scalar).initial(), spec);
}

SurfaceSetting SurfaceSetting::Of(const v1::Case& spec, int scalar, const std::string& name,
                                  const std::string& body) {
  const auto& boundaries = spec.scalars(scalar).boundaries();
  const auto found = boundaries.find(boundaries.contains(name) ? name : body);
  if (found == boundaries.end() || found->second.has_insulated()) return {};
  const v1::ScalarBoundary& given = found->second;
  SurfaceSetting setting = {kFlux, found->first,
                            KeyPath(ItemPath("scalars", scalar) + ".boundaries", found->first)};
  if (given.has_heat_flux() || given.has_power()) setting.factor = 1 / HeatCapacity(spec.fluid());
  if (given.has_power()) {
    setting.kind = kTotalFlux;
    setting.formula = Formula(given.power());
    return setting;
  }
  if (given.has_value()) setting.kind = kValue;
  setting.formula = ParseChecked(given.has_value()  ? given.value()
                                 : given.has_flux() ? given.flux()
                                                    : given.heat_flux(),
                                 spec);
  return setting;
}

double RateOf(const v1::ScalarSource& source, const v1::Fluid& fluid) {
  return source.has_power() ? source.power() / HeatCapacity(fluid) : source.rate();
}

}  // namespace cumulo
