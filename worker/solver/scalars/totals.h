#pragma once

#include "worker/kernels/measure/sections.h"
#include "worker/kernels/scalar/totals.h"
#include "worker/solver/setup.h"

namespace cumulo {

// Where a sample adds up what the scalars do on one level. It is zero at first.
class ScalarTotals {
 public:
  // Of one scalar. All are null in a step that is not measured.
  struct Own {
    ValueTotals* monitors = nullptr;
    // By patch, zone, section and probe.
    ScalarPatchTotals* patches = nullptr;
    Total* zones = nullptr;
    SectionTotals* sections = nullptr;
    Flow<float>* probes = nullptr;
  };

  static size_t Bytes(const Setup& setup) {
    return setup.plan.scalars.size() * BytesOfOne(setup) +
           setup.conduction.grid.blocks().size() * sizeof(ValueTotals);
  }
  // Fixed-point units in a value of 1 in one of so many cells. Their mean may reach a thousand.
  static double UnitsFor(double cells) {
    return std::ldexp(1, std::min(40, 51 - std::ilogb(cells + 1)));
  }

  static double UnitsFor(const Setup& setup) {
    return UnitsFor(static_cast<double>(setup.CountCells()));
  }

  ScalarTotals() = default;
  // In that many bytes.
  ScalarTotals(std::byte* bytes, const Setup& setup) : bytes_(bytes), setup_(&setup) {}

  Own Of(int scalar) const {
    if (bytes_ == nullptr) return {};
    Own own;
    own.monitors = reinterpret_cast<ValueTotals*>(bytes_ + scalar * BytesOfOne(*setup_));
    own.patches = reinterpret_cast<ScalarPatchTotals*>(own.monitors + 1);
    own.zones = reinterpret_cast<Total*>(own.patches + setup_->surfaces.size());
    own.sections = reinterpret_cast<SectionTotals*>(own.zones + setup_->zones.size());
    own.probes = reinterpret_cast<Flow<float>*>(own.sections + Sections(*setup_));
    return own;
  }
  // By block of the solids' grid.
  ValueTotals* solids() const { return Of(static_cast<int>(setup_->plan.scalars.size())).monitors; }

 private:
  static size_t Sections(const Setup& setup) {
    return setup.levels[0].gauges.sections.areas.size();
  }
  static size_t BytesOfOne(const Setup& setup) {
    return sizeof(ValueTotals) + setup.surfaces.size() * sizeof(ScalarPatchTotals) +
           setup.zones.size() * sizeof(Total) + Sections(setup) * sizeof(SectionTotals) +
           setup.resolved.probes_size() * sizeof(Flow<float>);
  }

  std::byte* bytes_ = nullptr;
  const Setup* setup_ = nullptr;
};

}  // namespace cumulo
