#include "worker/solver/scalars/inputs.h"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <cmath>
#include <ranges>

#include "common/case/wording.h"

namespace cumulo {
namespace {

// By patch, in m^2: where the fluid touches it, and where a body that conducts heat does.
std::vector<double> TouchedAreas(const Setup& setup, bool by_solids) {
  const auto face_of = [](const Lattice& lattice) {
    return lattice.cell_volume() / lattice.cell_size;
  };
  std::vector<double> areas(setup.surfaces.size());
  for (const LevelSetup& level : setup.levels) {
    for (const Contact& contact : level.carried.contacts.contacts) {
      if (contact.counts) areas[contact.patch] += contact.true_area() * face_of(level.plan.lattice);
    }
  }
  if (!by_solids) return areas;
  const SolidGrid& solids = setup.conduction.grid;
  for (const SolidPiece& piece : solids.pieces()) {
    for (const PieceSide& side : piece.sides)
      areas[side.patch] += side.area * face_of(solids.lattice());
  }
  return areas;
}

}  // namespace

std::vector<SurfaceSetting> SettingsByPatch(const v1::Case& spec, int scalar,
                                            const std::vector<Surface>& surfaces) {
  const auto setting_of = [&](const Surface& surface) {
    return SurfaceSetting::Of(spec, scalar, surface.name,
                              surface.is_part() ? spec.bodies(surface.body).name() : "");
  };
  return std::ranges::to<std::vector>(std::views::transform(surfaces, setting_of));
}

std::span<const double> EarlierRange(const Setup& setup, const std::string& scalar) {
  if (!setup.earlier_flow || !setup.earlier_flow->scalar_ranges().contains(scalar)) return {};
  return setup.earlier_flow->scalar_ranges().at(scalar);
}

ScalarInputs::ScalarInputs(const v1::Case& spec, int scalar, const Setup& setup)
    : setup_(&setup),
      units_(setup.plan.scalars[scalar]),
      start_(InitialValue(spec, scalar)),
      start_field_(ItemPath("scalars", scalar) + ".initial"),
      settings_(SettingsByPatch(spec, scalar, setup.surfaces)) {
  for (const double end : EarlierRange(setup, spec.scalars(scalar).name()))
    NoteValue(static_cast<float>(units_.ToLattice(end)));
}

absl::StatusOr<ScalarInputs> ScalarInputs::Of(const v1::Case& spec, int scalar,
                                              const Setup& setup) {
  ScalarInputs inputs(spec, scalar, setup);
  const std::vector<double> areas = TouchedAreas(setup, scalar == HeatScalar(spec));
  std::map<std::string, double> by_owner;
  for (size_t patch = 0; patch < areas.size(); ++patch)
    by_owner[inputs.settings_[patch].owner] += areas[patch];
  for (const auto& entry : Sorted(spec.scalars(scalar).boundaries())) {
    if (std::ranges::contains(setup.surfaces, entry.first, &Surface::name)) continue;
    const auto names =
        std::ranges::to<std::vector>(std::views::transform(setup.surfaces, &Surface::name));
    return CaseError(KeyPath(ItemPath("scalars", scalar) + ".boundaries", entry.first),
                     "names no part of that body; " + Suggestion(entry.first, names));
  }
  for (size_t patch = 0; patch < areas.size(); ++patch) {
    SurfaceSetting& setting = inputs.settings_[patch];
    const Surface& surface = setup.surfaces[patch];
    if (setting.kind == SurfaceSetting::kNone || surface.rule == Rule::kOutlet) continue;
    // A body's parts may all have settings of their own.
    const bool is_rest = std::ranges::any_of(setup.surfaces, [&](const Surface& other) {
      return other.is_part() && other.body == surface.body && !surface.is_part();
    });
    if (by_owner[setting.owner] == 0 && (!is_rest || setting.kind == SurfaceSetting::kTotalFlux)) {
      return CaseError(setting.field,
                       "no fluid touches that surface, so this would do nothing; remove it, or "
                       "check the geometry");
    }
    if (setting.kind == SurfaceSetting::kTotalFlux) setting.factor /= by_owner[setting.owner];
  }
  return inputs;
}

ContactSetting ScalarInputs::At(int patch, const Vec3& point) {
  SurfaceSetting& setting = settings_[patch];
  if (setting.kind == SurfaceSetting::kValue || setup_->surfaces[patch].rule == Rule::kInlet) {
    return {ContactSetting::kValue, EnteringAt(patch, point)};
  }
  const double flux = Finite(setting.At(point), setting.field, point);
  NoteGain(flux);
  return {ContactSetting::kFlux,
          static_cast<float>(flux / units_.scale / setup_->plan.units.velocity())};
}

float ScalarInputs::EnteringAt(int patch, const Vec3& point) {
  SurfaceSetting& setting = settings_[patch];
  if (setting.kind != SurfaceSetting::kValue) return StartAt(point);
  const auto value =
      static_cast<float>(units_.ToLattice(Finite(setting.At(point), setting.field, point)));
  NoteValue(value);
  return value;
}

float ScalarInputs::StartAt(const Vec3& point) {
  const auto value =
      static_cast<float>(units_.ToLattice(Finite(start_(point), start_field_, point)));
  NoteValue(value);
  return value;
}

void ScalarInputs::NoteStart(const Grid& grid) {
  if (start_.constant()) return NoteValue(StartAt({}));
  const Int3& size = grid.lattice().size;
  tbb::enumerable_thread_specific<ScalarInputs> copies(*this);
  std::vector<absl::Status> results(size[2]);
  tbb::parallel_for(0, size[2], [&](int z) {
    ScalarInputs& own = copies.local();
    for (int y = 0; y < size[1]; ++y) {
      for (int x = 0; x < size[0]; ++x) {
        if (grid.IdOf({x, y, z}) != 0) own.StartAt(grid.lattice().Center({x, y, z}));
      }
    }
    results[z] = std::exchange(own.status_, {});
  });
  for (const absl::Status& result : results) status_.Update(result);
  for (const ScalarInputs& own : copies) {
    lowest_ = std::min(lowest_, own.lowest_);
    highest_ = std::max(highest_, own.highest_);
  }
}

void ScalarInputs::NoteValue(float value) {
  lowest_ = std::min(lowest_, value);
  highest_ = std::max(highest_, value);
}

void ScalarInputs::NoteGain(double gain) {
  if (gain < 0) lowest_ = -ScalarLaw::kOpen;
  if (gain > 0) highest_ = ScalarLaw::kOpen;
}

double ScalarInputs::Finite(double number, const std::string& field, const Vec3& point) {
  if (std::isfinite(number)) return number;
  if (status_.ok()) status_ = NotFinite(field, point, setup_->plan.lattice.dimensions);
  return 0;
}

}  // namespace cumulo
