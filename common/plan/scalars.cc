#include "common/plan/scalars.h"

#include <cmath>
#include <limits>

#include "common/case/scalars.h"
#include "common/plan/drivers.h"

namespace cumulo {
namespace {

constexpr int kScalarSamples = 4096;

// Calls visit(value) where it is finite. `face` is kFaces for the whole fluid.
template <class F>
void SampleValues(Formula formula, const Lattice& lattice, int face, const F& visit) {
  for (int i = 0; i < (formula.constant() ? 1 : kScalarSamples); ++i) {
    Vec3 point = lattice.Center(ScatteredCell(lattice, i));
    if (face < kFaces) {
      point[face / 2] = (face % 2 == 0 ? lattice.domain.min : lattice.domain.max)[face / 2];
    }
    if (const double value = formula(point); std::isfinite(value)) visit(value);
  }
}

ScalarSize SizeOf(const v1::Case& spec, int index, const Lattice& lattice,
                  const GeometryHints& hints) {
  std::vector<double> start;
  SampleValues(InitialValue(spec, index), lattice, kFaces,
               [&](double value) { start.push_back(value); });
  if (start.empty()) start = {0};
  std::ranges::sort(start);
  ScalarSize size = {start.front(), start.back(), start[start.size() / 2], 0, false};
  const auto include = [&](double value) {
    size.low = std::min(size.low, value);
    size.high = std::max(size.high, value);
  };
  if (const auto earlier = hints.start_ranges.find(spec.scalars(index).name());
      earlier != hints.start_ranges.end()) {
    std::ranges::for_each(earlier->second, include);
  }
  double input = 0;
  for (const auto& entry : Sorted(spec.scalars(index).boundaries())) {
    const SurfaceSetting setting = SurfaceSetting::Of(spec, index, entry.first);
    const auto face =
        static_cast<int>(std::ranges::find(kFaceNames, entry.first) - kFaceNames.begin());
    const bool is_value = setting.kind == SurfaceSetting::kValue;
    size.held |= is_value && (face == kFaces || FaceOf(spec, face).has_wall());
    double flux = 0;
    SampleValues(setting.formula, lattice, face, [&](double value) {
      if (is_value) return include(value);
      flux = std::max(flux, std::abs(setting.factor * value));
    });
    input += flux * (setting.kind == SurfaceSetting::kTotalFlux ? 1
                     : face < kFaces                            ? FaceArea(lattice, face / 2)
                                                                : hints.surface_area);
  }
  for (const v1::Zone& zone : spec.zones()) {
    const auto source = spec.scalars(index).sources().find(zone.name());
    if (source == spec.scalars(index).sources().end()) continue;
    input += std::abs(RateOf(source->second, spec.fluid())) *
             (zone.has_traffic() ? zone.traffic().vehicles() : 1);
    if (source->second.decay() > 0) include(0);
  }
  for (const v1::Body& body : spec.bodies()) {
    if (!body.has_solid() || index != HeatScalar(spec)) continue;
    input += std::abs(body.solid().power()) / HeatCapacity(spec.fluid());
  }
  size.rise =
      input / (hints.porosity * static_cast<double>(lattice.cells()) * lattice.cell_volume());
  return size;
}

}  // namespace

ScalarUnits ScalarSize::UnitsFor(double seconds) const {
  const double spread = std::max(high - low, rise * seconds);
  return {usual, spread > 0 ? std::ldexp(1, std::ilogb(spread)) : 1};
}

std::vector<ScalarSize> SizeScalars(const v1::Case& spec, const Lattice& lattice,
                                    const GeometryHints& hints) {
  std::vector<ScalarSize> sizes(spec.scalars_size());
  for (int i = 0; i < spec.scalars_size(); ++i) sizes[i] = SizeOf(spec, i, lattice, hints);
  return sizes;
}

Updraught FindUpdraught(const v1::Case& spec, const Lattice& lattice,
                        const std::vector<ScalarSize>& sizes, double volume, double inflow,
                        const std::function<double(double)>& steady_speed) {
  // A plume's speed, over the cube root of its buoyancy flux for each metre of its width (after
  // Morton, Taylor and Turner 1956). In 3D that width grows with the height.
  const double plume_ratio = lattice.dimensions == 2 ? 2 : 3;
  const Vec3 lengths = lattice.domain.max - lattice.domain.min;
  Updraught draught;
  for (int i = 0; i < spec.scalars_size(); ++i) {
    const v1::Buoyancy& buoyancy = spec.scalars(i).buoyancy();
    const Vec3 lift = buoyancy.expansion() * Vec3::From(buoyancy.gravity());
    if (lift == Vec3{}) continue;
    const ScalarSize& size = sizes[i];
    const double stay = std::min(spec.time().end(), inflow > 0 ? volume / inflow : kEndless);
    const double swing =
        std::max(size.high - buoyancy.reference(), buoyancy.reference() - size.low) +
        (size.held ? 0 : size.rise * stay);
    double height = 0;
    for (int axis = 0; axis < lattice.dimensions; ++axis) {
      height += std::abs(lift[axis]) / Norm(lift) * lengths[axis];
      if (lattice.periodic[axis]) draught.speed += steady_speed(std::abs(lift[axis]) * swing);
    }
    draught.head += Norm(lift) * swing * height / 2;
    const double flux = Norm(lift) * size.rise * volume;
    draught.speed += plume_ratio * std::cbrt(lattice.dimensions == 2 ? flux : flux / height);
  }
  return draught;
}

double HighestDiffusivity(const v1::Case& spec) {
  double highest = 0;
  for (const v1::Scalar& scalar : spec.scalars()) highest = std::max(highest, scalar.diffusivity());
  return highest;
}

}  // namespace cumulo
