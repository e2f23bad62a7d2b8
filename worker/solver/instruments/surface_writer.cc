#include "worker/solver/instruments/surface_writer.h"

#include <absl/strings/str_cat.h>

#include "common/case/point_sets.h"
#include "common/case/scalars.h"
#include "worker/grid/law_cells.h"
#include "worker/kernels/kernel.h"
#include "worker/output/poly_data.h"
#include "worker/solver/instruments/running_sums.h"
#include "worker/solver/instruments/site_contacts.h"

namespace cumulo {
namespace {

std::vector<WallSite> SitesUnderLaw(const Setup& setup, const SurfaceMap& map) {
  Condition condition = setup.levels[0].conditions[map.patch];
  const Frame frame = Frame::Of(setup.resolved);
  std::vector<WallSite> sites = map.sites;
  for (size_t i = 0; i < sites.size(); ++i) {
    const LevelSetup& level = setup.levels[sites[i].level];
    const LawCells cells =
        FindLawCells(*level.grid, sites[i].first_cell, ToVec3(sites[i].normal), sites[i].distance,
                     setup.surfaces[map.patch], level.conditions[map.patch].law);
    sites[i].distance = cells.distance;
    sites[i].outer_cell = cells.outer;
    sites[i].outer_distance = cells.outer_distance;
    const Vec3 cell = level.plan.lattice.Center(level.grid->CellOf(sites[i].first_cell));
    const Vec3 velocity = frame.CarriedTo(cell, map.places[i], condition.velocity(map.places[i])) /
                          setup.plan.units.velocity();
    for (int axis = 0; axis < 3; ++axis)
      sites[i].velocity[axis] = static_cast<float>(velocity[axis]);
  }
  return sites;
}

class SurfaceWriter : public RunningSums<WallSums, 5> {
 public:
  SurfaceWriter(const Rig& rig, const v1::SurfaceOutput& output, const SurfaceMap& map)
      : RunningSums(rig, "surfaces/" + FileStem(output.name()) + ".vtp",
                    absl::StrCat(output.name(), " ", map.sites.size(), " "), map.sites.size(),
                    map.sites.size(), {"wall shear"}),
        map_(map),
        sites_(rig.device, SitesUnderLaw(rig.setup, map)),
        first_(rig.device, map.stencils.first),
        cells_(rig.device, map.stencils.cells) {
    for (const WallSite& site : map.sites) has_sites_[site.level] = true;
    for (int level = 0; scalars() > 0 && level <= rig.setup.finest(); ++level) {
      const Stencils<WeightedCell> shares = FindSiteContacts(rig.setup, map, level);
      contacts_.push_back({Buffer(rig.device, shares.first), Buffer(rig.device, shares.cells)});
      for (size_t site = 0; site < shares.size(); ++site)
        touched_[site] = touched_[site] || !shares.IsEmpty(site);
    }
  }

 private:
  static constexpr int kShearSize = 4;

  struct SiteContacts {
    Buffer<int> first;
    Buffer<WeightedCell> shares;
  };

  void AddTo(const Level& level, int scalar, WallSums* sums) const override {
    if (!has_sites_[level.number()]) return;
    if (scalar >= 0) {
      const auto& [first, shares] = contacts_[level.number()];
      return rig().device.Launch(SumContacts{.items = static_cast<int64_t>(sites_.size()),
                                             .bytes = static_cast<int64_t>(2 * shares.bytes()),
                                             .first = first.data(),
                                             .shares = shares.data(),
                                             .readings = level.scalars().readings(scalar),
                                             .sums = sums});
    }
    rig().device.Launch(SumWallSites{
        .items = static_cast<int64_t>(sites_.size()),
        .bytes = static_cast<int64_t>(cells_.bytes() + 4 * sites_.size() * sizeof(WallSums)),
        .flow = {level.state(), level.force(), first_.data(), cells_.data()},
        .viscosity = static_cast<float>(level.plan().viscosity),
        .relaxation = level.relaxation(),
        .law = level.setup().conditions[map_.patch].law,
        .level = level.number(),
        .sites = sites_.data(),
        .sums = sums});
  }

  Means MeansOf(const Summed<WallSums>& summed, size_t site) const override {
    const WallSums& sums = summed.sums[site];
    return {summed.Mean(sums.shear[0]), summed.Mean(sums.shear[1]), summed.Mean(sums.shear[2]),
            summed.Mean(sums.excess_density), summed.Mean(sums.shear_size)};
  }

  absl::Status Write(const Summed<WallSums>& last, const Summed<WallSums>& window) const override {
    std::vector<FacetArray> arrays;
    AddArrays("", last, arrays);
    if (window.count > 0) {
      AddArrays("mean_", window, arrays);
      AddOscillation(window, arrays);
    }
    if (window.half_width) AddUncertainties(window, arrays);
    const Setup& setup = rig().setup;
    const bool compressed = setup.resolved.output().compression() == v1::Output::COMPRESSION_ZLIB;
    return rig().results.folder().Write(
        name(), PolyDataFile(map_.corners.cells, map_.corners.first,
                             setup.plan.lattice.dimensions == 2, arrays, compressed));
  }

  // In Pa.
  double StressUnit(int axis = 0) const {
    return rig().setup.plan.units.density * Speed(axis) * Speed(axis);
  }

  void AddArrays(const std::string& prefix, const Summed<WallSums>& summed,
                 std::vector<FacetArray>& arrays) const {
    const Plan& plan = rig().setup.plan;
    const v1::Reference& reference = rig().setup.resolved.reference();
    const auto add = [&](const char* name, int components, const auto& value) {
      arrays.push_back(Spread(prefix + name, components, value));
    };
    add("pressure", 1, [&](int site, int) { return Pressure(summed, site); });
    if (reference.has_velocity()) {
      const double dynamic = plan.units.density * std::pow(reference.velocity(), 2) / 2;
      add("pressure_coefficient", 1,
          [&](int site, int) { return (Pressure(summed, site) - reference.pressure()) / dynamic; });
    }
    add("wall_shear_stress", 3,
        [&](int site, int axis) { return StressUnit(axis) * MeansOf(summed, site)[axis]; });
    // Half a cell from the wall, where the first cell's centre is on average.
    add("y_plus", 1, [&](int site, int) {
      return std::sqrt(MeansOf(summed, site)[kShearSize]) / 2 /
             rig().setup.levels[map_.sites[site].level].plan.viscosity;
    });
    for (int i = 0; i < scalars(); ++i) AddScalar(prefix, i, summed, arrays);
  }

  // Fluxes are out of the fluid.
  void AddScalar(const std::string& prefix, int scalar, const Summed<WallSums>& summed,
                 std::vector<FacetArray>& arrays) const {
    const v1::Case& spec = rig().setup.resolved;
    const std::string& name = spec.scalars(scalar).name();
    const auto add = [&](const std::string& array, const auto& value) {
      arrays.push_back(
          Spread(array, 1, [&](int site, int) { return touched_[site] ? value(site) : NAN; }));
    };
    const auto flux = [&](int site) {
      return -rig().setup.plan.scalars[scalar].scale * Speed(0) *
             MeansOf(summed, ItemOf(scalar, site))[kShearSize];
    };
    add(prefix + name, [&](int site) { return ScalarAt(summed, scalar, site); });
    add(prefix + name + "_flux", flux);
    if (scalar == HeatScalar(spec) && spec.fluid().has_specific_heat()) {
      add(prefix + "heat_flux", [&](int site) { return HeatCapacity(spec.fluid()) * flux(site); });
    }
    if (!summed.half_width) return;
    add(name + "_uncertainty", [&](int site) { return ScalarUncertainty(summed, scalar, site); });
    add(name + "_flux_uncertainty",
        [&](int site) { return Speed(0) * ScalarUncertainty(summed, scalar, site, kShearSize); });
  }

  void AddOscillation(const Summed<WallSums>& window, std::vector<FacetArray>& arrays) const {
    arrays.push_back(Spread("mean_wall_shear_magnitude", 1, [&](int site, int) {
      return StressUnit() * MeansOf(window, site)[kShearSize];
    }));
    // He and Ku 1996.
    arrays.push_back(Spread("oscillatory_shear_index", 1, [&](int site, int) {
      const Means means = MeansOf(window, site);
      const double size = means[kShearSize];
      return size > 0 ? std::max(0., 1 - Norm({means[0], means[1], means[2]}) / size) / 2 : 0;
    }));
  }

  // A facet's sites are taken to err together.
  void AddUncertainties(const Summed<WallSums>& window, std::vector<FacetArray>& arrays) const {
    arrays.push_back(Spread("pressure_uncertainty", 1,
                            [&](int site, int) { return PressureUncertainty(window, site); }));
    arrays.push_back(Spread("wall_shear_stress_uncertainty", 3, [&](int site, int axis) {
      return StressUnit(axis) * Uncertainty(window, site, axis);
    }));
    arrays.push_back(Spread("wall_shear_magnitude_uncertainty", 1, [&](int site, int) {
      return StressUnit() * Uncertainty(window, site, kShearSize);
    }));
  }

  // Each facet's mean of value(site, component); NaN where it is dry.
  template <class F>
  FacetArray Spread(std::string name, int components, const F& value) const {
    FacetArray array = {std::move(name), components};
    const Stencils<SiteShare>& shares = map_.shares;
    for (size_t facet = 0; facet < shares.size(); ++facet) {
      for (int component = 0; component < components; ++component) {
        double mean = shares.IsEmpty(facet) ? NAN : 0;
        for (int i = shares.first[facet]; i < shares.first[facet + 1]; ++i) {
          mean += shares.cells[i].share * value(shares.cells[i].site, component);
        }
        array.values.push_back(static_cast<float>(mean));
      }
    }
    return array;
  }

  const SurfaceMap& map_;
  // By level.
  std::vector<bool> has_sites_ = std::vector<bool>(rig().setup.levels.size());
  Buffer<WallSite> sites_;
  Buffer<int> first_;
  Buffer<WeightedCell> cells_;
  // By level; and by site, whether it has any.
  std::vector<SiteContacts> contacts_;
  std::vector<bool> touched_ = std::vector<bool>(map_.sites.size());
};

}  // namespace

void AddSurfaceWriters(const Rig& rig, InstrumentList& instruments) {
  const auto& outputs = rig.setup.resolved.output().surfaces();
  for (int i = 0; i < outputs.size(); ++i) {
    instruments.push_back(
        std::make_unique<SurfaceWriter>(rig, outputs[i], rig.setup.surface_maps[i]));
  }
}

}  // namespace cumulo
