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
  // `index` is the set's place among the case's.
  PointMeans(const Rig& rig, const PointSet& set, size_t index)
      : RunningSums(rig, set.file, SettingsOf(set), set.size(), set.size(), Velocity(rig)),
        set_(set),
        wet_(set.size()) {
    for (const LevelSetup& level : rig.setup.levels) {
      const Stencils<WeightedCell>& stencils = level.gauges.point_sets[index];
      first_.emplace_back(rig.device, stencils.first);
      cells_.emplace_back(rig.device, stencils.cells);
      for (size_t point = 0; point < wet_.size(); ++point)
        wet_[point] = wet_[point] || !stencils.IsEmpty(point);
    }
  }

 private:
  void AddTo(const Level& level, int scalar, PointSums* sums) const override {
    const Buffer<WeightedCell>& cells = cells_[level.number()];
    if (cells.size() == 0) return;
    rig().device.Launch(
        SumPoints{.items = std::ssize(wet_),
                  .bytes = static_cast<int64_t>(cells.size() * ReadFlow::kBytesACell +
                                                2 * wet_.size() * sizeof(PointSums)),
                  .flow = {level.state(), level.force(), first_[level.number()].data(),
                           cells.data(), level.scalar_state(scalar)},
                  .sums = sums});
  }

  Means MeansOf(const Summed<PointSums>& summed, size_t point) const override {
    if (!wet_[point % wet_.size()]) return {NAN, NAN, NAN, NAN};
    Means means;
    for (int i = 0; i < 4; ++i) means[i] = summed.Mean(summed.sums[point].value[i]);
    return means;
  }

  absl::Status Write(const Summed<PointSums>& last,
                     const Summed<PointSums>& window) const override {
    std::string csv = absl::StrCat("x,y,z,distance", FlowColumns(""), FlowColumns("mean_"),
                                   FlowColumns("rms_"), FlowColumns("", "_uncertainty"));
    for (const v1::Scalar& scalar : rig().setup.resolved.scalars()) {
      absl::StrAppendFormat(&csv, ",%1$s,mean_%1$s,rms_%1$s,%1$s_uncertainty", scalar.name());
    }
    for (int point = 0; point < std::ssize(wet_); ++point) {
      const Vec3 at = set_.At(point);
      absl::StrAppendFormat(&csv, "\n%.12g,%.12g,%.12g,%.12g", at.x, at.y, at.z,
                            Norm(at - set_.corner));
      for (const auto& values : {FlowAt(last, point), FlowAt(window, point), RmsAt(window, point),
                                 FlowUncertainty(window, point)}) {
        for (const double value : values) absl::StrAppend(&csv, ",", CsvNumber(value));
      }
      for (int i = 0; i < scalars(); ++i) {
        const double rms =
            rig().setup.plan.scalars[i].scale * Rms(window, ItemOf(i, point), kDensityMean);
        for (const double value : {ScalarAt(last, i, point), ScalarAt(window, i, point), rms,
                                   ScalarUncertainty(window, i, point)}) {
          absl::StrAppend(&csv, ",", CsvNumber(value));
        }
      }
    }
    return rig().results.folder().Write(name(), csv + "\n");
  }

  // Of one of an item's Means.
  double Rms(const Summed<PointSums>& window, size_t item, int which) const {
    const double mean = MeansOf(window, item)[which];
    const double variance = window.Mean(window.sums[item].square[which]) - mean * mean;
    return std::sqrt(variance < 0 ? 0 : variance);
  }

  std::array<double, 4> RmsAt(const Summed<PointSums>& window, size_t point) const {
    const auto rms = [&](int i) { return Rms(window, point, i); };
    return {Speed(0) * rms(0), Speed(1) * rms(1), Speed(2) * rms(2),
            rig().setup.plan.units.PressureChange(rms(kDensityMean))};
  }

  PointSet set_;
  std::vector<bool> wet_;
  // The stencils, by level.
  std::vector<Buffer<int>> first_;
  std::vector<Buffer<WeightedCell>> cells_;
};

}  // namespace

void AddPointMeans(const Rig& rig, InstrumentList& instruments) {
  const std::vector<PointSet> sets = ListPointSets(rig.setup.resolved);
  for (size_t i = 0; i < sets.size(); ++i) {
    instruments.push_back(std::make_unique<PointMeans>(rig, sets[i], i));
  }
}

}  // namespace cumulo
