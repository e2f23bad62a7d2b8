#include "worker/solver/instruments/point_means.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include "common/case/point_sets.h"
#include "worker/kernels/kernel.h"
#include "worker/output/csv.h"
#include "worker/solver/instruments/running_sums.h"

namespace cumulo {
namespace {

constexpr int kPressure = 3;

std::string SettingsOf(const PointSet& set) {
  std::string text = CsvNumber(set.spacing);
  for (const Vec3& v : {set.corner, set.edges[0], set.edges[1]}) {
    absl::StrAppendFormat(&text, " %a %a %a ", v.x, v.y, v.z);
  }
  return text;
}

class PointMeans : public RunningSums<PointSums> {
 public:
  PointMeans(const Rig& rig, const PointSet& set, const Stencils<WeightedCell>& stencils)
      : RunningSums(rig, set.file, SettingsOf(set), stencils.size()),
        set_(set),
        stencils_(stencils),
        first_(rig.device, stencils.first),
        cells_(rig.device, stencils.cells) {}

 private:
  void AddTo(PointSums* sums) const override {
    rig().device.Launch(
        SumPoints{.items = static_cast<int64_t>(stencils_.size()),
                  .bytes = static_cast<int64_t>(cells_.size() * ReadFlow::kBytesACell +
                                                2 * stencils_.size() * sizeof(PointSums)),
                  .flow = {rig().level.state(), rig().level.force(), first_.data(), cells_.data()},
                  .sums = sums});
  }

  absl::Status Write(const Summed<PointSums>& last,
                     const Summed<PointSums>& window) const override {
    std::string csv = "x,y,z,distance";
    for (const char* kind : {"", "mean_", "rms_"}) {
      absl::StrAppendFormat(&csv, ",%1$svelocity_x,%1$svelocity_y,%1$svelocity_z,%1$spressure",
                            kind);
    }
    for (int point = 0; point < static_cast<int>(stencils_.size()); ++point) {
      const Vec3 at = set_.At(point);
      absl::StrAppendFormat(&csv, "\n%.12g,%.12g,%.12g,%.12g", at.x, at.y, at.z,
                            Norm(at - set_.corner));
      const auto add = [&](double value) {
        absl::StrAppend(&csv, ",", stencils_.IsEmpty(point) ? "" : CsvNumber(value));
      };
      const PointSums& sums = window.sums[point];
      for (int i = 0; i < 4; ++i) add(MeanOf(last, point, i));
      for (int i = 0; i < 4; ++i) add(MeanOf(window, point, i));
      for (int i = 0; i < 4; ++i) {
        const double variance =
            window.Mean(sums.square[i]) - std::pow(window.Mean(sums.value[i]), 2);
        add(Unit(i) * std::sqrt(variance < 0 ? 0 : variance));
      }
    }
    return rig().results.folder().Write(name(), csv + "\n");
  }

  double Unit(int quantity) const {
    const Plan& plan = rig().setup.plan;
    if (quantity == kPressure) return plan.units.Pressure(1) - plan.units.Pressure(0);
    return quantity < plan.lattice.dimensions ? plan.units.velocity() : 0;
  }

  double MeanOf(const Summed<PointSums>& summed, int point, int quantity) const {
    const double mean = summed.Mean(summed.sums[point].value[quantity]);
    return quantity == kPressure ? rig().setup.plan.units.Pressure(mean) + summed.pressure_level
                                 : Unit(quantity) * mean;
  }

  PointSet set_;
  const Stencils<WeightedCell>& stencils_;
  Buffer<int> first_;
  Buffer<WeightedCell> cells_;
};

}  // namespace

void AddPointMeans(const Rig& rig, InstrumentList& instruments) {
  const std::vector<PointSet> sets = ListPointSets(rig.setup.resolved);
  for (size_t i = 0; i < sets.size(); ++i) {
    instruments.push_back(
        std::make_unique<PointMeans>(rig, sets[i], rig.setup.gauges.point_sets[i]));
  }
}

}  // namespace cumulo
