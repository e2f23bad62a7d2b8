#include "worker/solver/scalars/readings.h"

#include <absl/container/flat_hash_map.h>

#include "common/case/scalars.h"

namespace cumulo {
namespace {

// `ends` has the lowest and the highest value, and `mean` is in the lattice's units.
template <class Row>
void SetSpread(const ValueTotals& ends, double mean, const ScalarUnits& units, Row& row) {
  row.set_average(units.FromLattice(mean));
  row.set_lowest(units.FromLattice(-ValueTotals::ValueOf(ends.negated_lowest)));
  row.set_highest(units.FromLattice(ValueTotals::ValueOf(ends.highest)));
}

class ScalarReader {
 public:
  ScalarReader(std::span<const ScalarTotals> totals, int scalar, int steps, const Setup& setup)
      : setup_(setup),
        name_(setup.resolved.scalars(scalar).name()),
        sources_(setup.resolved.scalars(scalar).sources()),
        units_(setup.plan.scalars[scalar]),
        flux_unit_(units_.scale * setup.plan.units.flow_rate() / steps),
        watts_(scalar == HeatScalar(setup.resolved) ? HeatCapacity(setup.resolved.fluid()) : 0) {
    for (const ScalarTotals& level : totals) levels_.push_back(level.Of(scalar));
  }

  void ReadValues(v1::Sample& sample) const {
    ValueTotals ends = {};
    const double content = Sum([&](const ScalarTotals::Own& own, const Lattice& lattice) {
      ends.highest = std::max(ends.highest, own.monitors->highest);
      ends.negated_lowest = std::max(ends.negated_lowest, own.monitors->negated_lowest);
      return lattice.volume_share() * Signed(own.monitors->sum) / ScalarTotals::UnitsFor(setup_);
    });
    const Units& units = setup_.plan.units;
    v1::ScalarSample& row = *sample.add_scalars();
    row.set_name(name_);
    SetSpread(ends, content * units.mass() / sample.monitors().mass(), units_, row);
    // A closed domain's mass wavers, but its content does not.
    const double mean = setup_.plan.drivers.open()
                            ? row.average()
                            : units_.FromLattice(content / setup_.fluid_volume);
    row.set_total(mean * setup_.fluid_volume * units.volume());
    for (int i = 0; i < sample.probes_size(); ++i) {
      (*sample.mutable_probes(i)->mutable_scalars())[name_] = units_.FromLattice(
          Sum([&](const auto& own, const Lattice&) { return own.probes[i].excess_density; }));
    }
  }

  void ReadFluxes(v1::Sample& sample) const {
    const auto surfaces = SumSurfaces();
    for (v1::BodySample& body : *sample.mutable_bodies())
      SetSurface(surfaces.at(body.name()), 0, body);
    const int first_section = sample.boundaries_size() - setup_.resolved.sections_size();
    for (int i = 0; i < sample.boundaries_size(); ++i) {
      v1::BoundarySample& row = *sample.mutable_boundaries(i);
      SetSurface(i < first_section ? surfaces.at(row.name()) : SumSection(i - first_section),
                 row.flow_rate(), row);
    }
    for (int i = 0; i < sample.zones_size(); ++i) {
      if (!sources_.contains(sample.zones(i).name())) continue;
      const double gain =
          Sum([&](const auto& own, const Lattice&) { return Signed(own.zones[i]); });
      (*sample.mutable_zones(i)->mutable_scalar_flux())[name_] =
          0 - flux_unit_ * gain / kContentUnits;
    }
  }

 private:
  // In the lattice's units.
  struct SurfaceSums {
    double outflow = 0, area = 0, value_times_area = 0;
    bool open = false;
  };

  template <class F>
  double Sum(const F& term) const {
    double sum = 0;
    for (size_t i = 0; i < levels_.size(); ++i)
      sum += term(levels_[i], setup_.levels[i].plan.lattice);
    return sum;
  }

  // By name. A body's take in those of its parts.
  absl::flat_hash_map<std::string_view, SurfaceSums> SumSurfaces() const {
    absl::flat_hash_map<std::string_view, SurfaceSums> all;
    for (size_t patch = 0; patch < setup_.surfaces.size(); ++patch) {
      const auto add = [&](SurfaceSums& sums) {
        for (size_t level = 0; level < levels_.size(); ++level) {
          const ScalarPatchTotals& own = levels_[level].patches[patch];
          const double share = setup_.levels[level].plan.lattice.volume_share();
          sums.outflow -= Signed(own.gain) / kContentUnits;
          sums.area += share * Signed(own.area);
          sums.value_times_area += share * Signed(own.value_times_area);
        }
      };
      const Surface& surface = setup_.surfaces[patch];
      add(all[surface.name]);
      all[surface.name].open = IsOpen(surface.rule);
      if (surface.is_part()) add(all[setup_.surfaces[kFaces + surface.body].name]);
    }
    return all;
  }

  SurfaceSums SumSection(int section) const {
    return {.outflow = Sum([&](const auto& own, const Lattice& lattice) {
              return lattice.area_share() * Signed(own.sections[section].mass_flux) /
                     SectionTotals::kUnits;
            }),
            .open = true};
  }

  template <class Row>
  void SetSurface(const SurfaceSums& sums, double flow_rate, Row& row) const {
    (*row.mutable_scalar_flux())[name_] =
        flux_unit_ * sums.outflow + (sums.open ? units_.offset * flow_rate : 0);
    if (watts_ > 0) row.set_heat_flow(watts_ * flux_unit_ * sums.outflow);
    if (sums.area > 0)
      (*row.mutable_surface_value())[name_] = units_.FromLattice(sums.value_times_area / sums.area);
  }

  const Setup& setup_;
  const std::string& name_;
  const google::protobuf::Map<std::string, v1::ScalarSource>& sources_;
  ScalarUnits units_;
  // In SI units, of a content of 1 over the steps measured.
  double flux_unit_;
  // For each unit of its flux; 0 unless it is the heat.
  double watts_;
  std::vector<ScalarTotals::Own> levels_;
};

}  // namespace

void ReadScalars(std::span<const ScalarTotals> totals, int steps, const Setup& setup,
                 v1::Sample& sample) {
  for (int scalar = 0; scalar < setup.resolved.scalars_size(); ++scalar) {
    const ScalarReader reader(totals, scalar, std::max(steps, 1), setup);
    reader.ReadValues(sample);
    if (steps > 0) reader.ReadFluxes(sample);
  }
  const SolidGrid& solids = setup.conduction.grid;
  for (size_t i = 0; i < solids.blocks().size(); ++i) {
    const SolidGrid::Block& block = solids.blocks()[i];
    const ValueTotals& sums = totals[0].solids()[i];
    v1::SolidSample& row = *sample.add_solids();
    row.set_name(setup.resolved.bodies(block.body).name());
    SetSpread(sums,
              Signed(sums.sum) / ScalarTotals::UnitsFor(block.volume) /
                  (block.volume * solids.lattice().volume_share()),
              setup.plan.scalars[HeatScalar(setup.resolved)], row);
  }
}

}  // namespace cumulo
