#include "worker/solver/instruments/surface_writer.h"

#include <absl/strings/str_cat.h>

#include "common/case/point_sets.h"
#include "worker/grid/patch_data.h"
#include "worker/kernels/kernel.h"
#include "worker/output/poly_data.h"
#include "worker/solver/instruments/running_sums.h"

namespace cumulo {
namespace {

Vec3 ShearOf(const WallSums& sums) { return {sums.shear[0], sums.shear[1], sums.shear[2]}; }

std::vector<WallSite> SitesUnderLaw(const Setup& setup, const SurfaceMap& map) {
  Condition condition = setup.conditions[map.patch];
  std::vector<WallSite> sites = map.sites;
  for (size_t i = 0; i < sites.size(); ++i) {
    sites[i].distance = static_cast<float>(
        LawDistance(sites[i].distance, setup.surfaces[map.patch], condition.law));
    if (!condition.moving) continue;
    const Vec3 velocity = condition.velocity(map.places[i]) / setup.plan.units.velocity();
    for (int axis = 0; axis < 3; ++axis)
      sites[i].velocity[axis] = static_cast<float>(velocity[axis]);
  }
  return sites;
}

class SurfaceWriter : public RunningSums<WallSums> {
 public:
  SurfaceWriter(const Rig& rig, const v1::SurfaceOutput& output, const SurfaceMap& map)
      : RunningSums(rig, "surfaces/" + FileStem(output.name()) + ".vtp",
                    absl::StrCat(output.name(), " ", map.sites.size(), " "), map.sites.size()),
        map_(map),
        law_(rig.setup.conditions[map.patch].law),
        sites_(rig.device, SitesUnderLaw(rig.setup, map)),
        first_(rig.device, map.stencils.first),
        cells_(rig.device, map.stencils.cells) {}

 private:
  void AddTo(WallSums* sums) const override {
    if (map_.sites.empty()) return;
    rig().device.Launch(SumWallSites{
        .items = static_cast<int64_t>(sites_.size()),
        .bytes = static_cast<int64_t>(cells_.bytes() + 4 * sites_.size() * sizeof(WallSums)),
        .flow = {rig().level.state(), rig().level.force(), first_.data(), cells_.data()},
        .viscosity = static_cast<float>(rig().setup.plan.viscosity),
        .relaxation = rig().level.relaxation(),
        .law = law_,
        .sites = sites_.data(),
        .sums = sums});
  }

  absl::Status Write(const Summed<WallSums>& last, const Summed<WallSums>& window) const override {
    std::vector<FacetArray> arrays;
    AddArrays("", last, arrays);
    if (window.count > 0) {
      AddArrays("mean_", window, arrays);
      arrays.push_back(Spread(
          "mean_wall_shear_magnitude", 1, window,
          [&](const WallSums& sums, int) { return StressUnit() * window.Mean(sums.shear_size); }));
      // He and Ku 1996.
      arrays.push_back(Spread("oscillatory_shear_index", 1, window, [](const WallSums& sums, int) {
        return sums.shear_size > 0 ? std::max(0., 1 - Norm(ShearOf(sums)) / sums.shear_size) / 2
                                   : 0;
      }));
    }
    const bool lines = rig().setup.plan.lattice.dimensions == 2;
    return rig().results.folder().Write(
        name(), PolyDataFile(map_.corners.cells, map_.corners.first, lines, arrays));
  }

  double StressUnit() const {
    const Units& units = rig().setup.plan.units;
    return units.density * units.velocity() * units.velocity();
  }

  void AddArrays(const std::string& prefix, const Summed<WallSums>& summed,
                 std::vector<FacetArray>& arrays) const {
    const Plan& plan = rig().setup.plan;
    const v1::Reference& reference = rig().setup.resolved.reference();
    const auto add = [&](const char* name, int components, const auto& value) {
      arrays.push_back(Spread(prefix + name, components, summed, value));
    };
    const auto pressure = [&](const WallSums& sums, int /*component*/) {
      return plan.units.Pressure(summed.Mean(sums.excess_density)) + summed.pressure_level;
    };
    add("pressure", 1, pressure);
    if (reference.has_velocity()) {
      const double dynamic = plan.units.density * std::pow(reference.velocity(), 2) / 2;
      add("pressure_coefficient", 1, [&](const WallSums& sums, int) {
        return (pressure(sums, 0) - reference.pressure()) / dynamic;
      });
    }
    add("wall_shear_stress", 3, [&](const WallSums& sums, int axis) {
      return axis < plan.lattice.dimensions ? StressUnit() * summed.Mean(sums.shear[axis]) : 0;
    });
    // Half a cell from the wall, where the first cell's centre is on average.
    add("y_plus", 1, [&](const WallSums& sums, int) {
      return std::sqrt(summed.Mean(sums.shear_size)) / 2 / plan.viscosity;
    });
  }

  // Each facet's mean of value(a site's sums, component); NaN where it is dry.
  template <class F>
  FacetArray Spread(std::string name, int components, const Summed<WallSums>& summed,
                    const F& value) const {
    FacetArray array = {std::move(name), components};
    const Stencils<SiteShare>& shares = map_.shares;
    for (size_t facet = 0; facet < shares.size(); ++facet) {
      for (int component = 0; component < components; ++component) {
        double mean = shares.IsEmpty(facet) ? NAN : 0;
        for (int i = shares.first[facet]; i < shares.first[facet + 1]; ++i) {
          mean += shares.cells[i].share * value(summed.sums[shares.cells[i].site], component);
        }
        array.values.push_back(static_cast<float>(mean));
      }
    }
    return array;
  }

  const SurfaceMap& map_;
  WallLaw law_;
  Buffer<WallSite> sites_;
  Buffer<int> first_;
  Buffer<WeightedCell> cells_;
};

}  // namespace

void AddSurfaceWriters(const Rig& rig, InstrumentList& instruments) {
  const auto& outputs = rig.setup.resolved.output().surfaces();
  for (int i = 0; i < outputs.size(); ++i) {
    instruments.push_back(
        std::make_unique<SurfaceWriter>(rig, outputs[i], rig.setup.gauges.surfaces[i]));
  }
}

}  // namespace cumulo
