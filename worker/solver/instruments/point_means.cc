#include "worker/solver/instruments/point_means.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include "common/case/point_sets.h"
#include "worker/kernels/kernel.h"
#include "worker/output/csv.h"
#include "worker/solver/instruments/running_sums.h"

namespace cumulo {
namespace {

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
      : RunningSums(rig, set.file, SettingsOf(set), stencils.size(), Velocity(rig)),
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

  Means MeansOf(const Summed<PointSums>& summed, size_t point) const override {
    if (stencils_.IsEmpty(point)) return {NAN, NAN, NAN, NAN};
    Means means;
    for (int i = 0; i < 4; ++i) means[i] = summed.Mean(summed.sums[point].value[i]);
    return means;
  }

  absl::Status Write(const Summed<PointSums>& last,
                     const Summed<PointSums>& window) const override {
    std::string csv = absl::StrCat("x,y,z,distance", FlowColumns(""), FlowColumns("mean_"),
                                   FlowColumns("rms_"), FlowColumns("", "_uncertainty"));
    for (int point = 0; point < static_cast<int>(stencils_.size()); ++point) {
      const Vec3 at = set_.At(point);
      absl::StrAppendFormat(&csv, "\n%.12g,%.12g,%.12g,%.12g", at.x, at.y, at.z,
                            Norm(at - set_.corner));
      for (const auto& values : {FlowAt(last, point), FlowAt(window, point), RmsAt(window, point),
                                 FlowUncertainty(window, point)}) {
        for (const double value : values) absl::StrAppend(&csv, ",", CsvNumber(value));
      }
    }
    return rig().results.folder().Write(name(), csv + "\n");
  }

  std::array<double, 4> RmsAt(const Summed<PointSums>& window, size_t point) const {
    const Means means = MeansOf(window, point);
    const auto rms = [&](int i) {
      const double variance = window.Mean(window.sums[point].square[i]) - means[i] * means[i];
      return std::sqrt(variance < 0 ? 0 : variance);
    };
    return {Speed(0) * rms(0), Speed(1) * rms(1), Speed(2) * rms(2),
            rig().setup.plan.units.PressureChange(rms(kDensityMean))};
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
