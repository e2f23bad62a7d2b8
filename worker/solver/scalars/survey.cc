#include "worker/solver/scalars/survey.h"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include "worker/solver/scalars/inputs.h"

namespace cumulo {
namespace {

void SurveyStart(const Formula& initial, const Grid& grid, ScalarInput& input) {
  const Int3& size = grid.lattice().size;
  tbb::enumerable_thread_specific<std::pair<Formula, ScalarInput>> shares(initial, input);
  tbb::parallel_for(0, size[1] * size[2], [&](int row) {
    auto& [formula, share] = shares.local();
    for (Int3 cell = {0, row % size[1], row / size[1]}; cell[0] < size[0]; ++cell[0]) {
      if (grid.IdOf(cell) != 0) share.Include(formula(grid.lattice().Center(cell)));
    }
  });
  for (const auto& [formula, share] : shares) {
    input.Include(share.low);
    input.Include(share.high);
  }
}

void SurveySurfaces(std::vector<SurfaceSetting> settings, const Layout& layout,
                    ScalarInput& input) {
  // Sums of whole numbers do not depend on the order of the cells, which is the device's.
  std::map<int, int64_t> by_exponent;
  layout.ForEachCutCell([&](const Lattice& lattice, const CutCell& cell,
                            std::span<const CutLink> links) {
    for (const CutLink& link : links) {
      SurfaceSetting& setting = settings[link.patch];
      if (setting.kind != SurfaceSetting::kValue && setting.kind != SurfaceSetting::kFlux) continue;
      const double given = setting.At(PointOn(lattice, cell.at, link));
      if (setting.kind == SurfaceSetting::kValue) input.Include(given);
      if (setting.kind == SurfaceSetting::kValue || !std::isfinite(given)) continue;
      int exponent = 0;
      const double digits = std::frexp(
          std::abs(given) * 6 * Weight(link.direction) * lattice.cell_volume() / lattice.cell_size,
          &exponent);
      by_exponent[exponent - 16] += std::llround(std::ldexp(digits, 16));
    }
  });
  for (const auto& [exponent, sum] : by_exponent) input.flux += std::ldexp(sum, exponent);
}

}  // namespace

std::vector<ScalarInput> SurveyScalars(const v1::Case& spec, const Layout& layout,
                                       const Setup& setup) {
  std::vector<ScalarInput> inputs(spec.scalars_size());
  for (int scalar = 0; scalar < spec.scalars_size(); ++scalar) {
    const Formula initial = InitialValue(spec, scalar);
    for (const LevelLayout& level : layout.levels) {
      if (!initial.constant()) SurveyStart(initial, *level.grid, inputs[scalar]);
    }
    SurveySurfaces(SettingsByPatch(spec, scalar, setup.surfaces), layout, inputs[scalar]);
    for (const double end : EarlierRange(setup, spec.scalars(scalar).name()))
      inputs[scalar].Include(end);
  }
  return inputs;
}

}  // namespace cumulo
