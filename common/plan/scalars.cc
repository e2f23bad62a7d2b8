#include "common/plan/scalars.h"

#include <cmath>
#include <limits>

#include "common/case/scalars.h"
#include "common/plan/drivers.h"

namespace cumulo {
namespace {

constexpr int kScalarSamples = 4096;

ScalarSize SizeOf(const v1::Case& spec, int index, const Lattice& lattice,
                  const GeometryHints& hints) {
  Formula initial = InitialValue(spec, index);
  ScalarInput given = hints.scalars.empty() ? ScalarInput{} : hints.scalars[index];
  std::vector<double> start;
  for (int i = 0; i < (initial.constant() ? 1 : kScalarSamples); ++i) {
    const double value = initial(lattice.Center(ScatteredCell(lattice, i)));
    if (std::isfinite(value)) start.push_back(value);
  }
  if (start.empty()) start = {0};
  std::ranges::sort(start);
  given.Include(start.front());
  given.Include(start.back());
  bool held = false;
  for (const auto& entry : Sorted(spec.scalars(index).boundaries())) {
    SurfaceSetting setting = SurfaceSetting::Of(spec, index, entry.first);
    const auto face =
        static_cast<int>(std::ranges::find(kFaceNames, entry.first) - kFaceNames.begin());
    if (setting.kind == SurfaceSetting::kValue) {
      held |= face == kFaces || FaceOf(spec, face).has_wall();
      if (setting.formula.constant()) given.Include(setting.At({}));
    }
    if (setting.kind == SurfaceSetting::kTotalFlux) given.flux += std::abs(setting.At({}));
  }
  double input = given.flux;
  for (const v1::Zone& zone : spec.zones()) {
    const auto source = spec.scalars(index).sources().find(zone.name());
    if (source == spec.scalars(index).sources().end()) continue;
    input += std::abs(RateOf(source->second, spec.fluid())) *
             (zone.has_traffic() ? zone.traffic().vehicles() : 1);
    if (source->second.decay() > 0) given.Include(0);
  }
  for (const v1::Body& body : spec.bodies()) {
    if (!body.has_solid() || index != HeatScalar(spec)) continue;
    input += std::abs(body.solid().power()) / HeatCapacity(spec.fluid());
  }
  const double volume =
      hints.porosity * static_cast<double>(lattice.cells()) * lattice.cell_volume();
  return {given.low, given.high, start[start.size() / 2], input / volume, held};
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
