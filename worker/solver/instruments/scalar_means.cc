#include "worker/solver/instruments/scalar_means.h"

#include <absl/strings/str_cat.h>

namespace cumulo {

ScalarMeans::ScalarMeans(const Rig& rig, const CellList& cells) : rig_(rig), cells_(cells) {
  const v1::Case& spec = rig.setup.resolved;
  if (!Holds(spec.output().means(), v1::MeanOutput::MEAN_SCALARS)) return;
  for (int i = 0; i < spec.scalars_size(); ++i)
    means_.emplace_back(rig.device, cells.ids(), MeanWords{.scalar = true});
}

void ScalarMeans::Restart(int64_t batch_samples) {
  for (RunningMeans& means : means_) means.Restart(batch_samples);
}

void ScalarMeans::Add() {
  const Level& level = rig_.nest.levels()[cells_.level()];
  for (int i = 0; i < std::ssize(means_); ++i)
    means_[i].Add(level.state(), level.force(), level.scalar_state(i));
}

void ScalarMeans::AddArrays(Image& image) const {
  for (int i = 0; i < std::ssize(means_); ++i) {
    const RunningMeans& means = means_[i];
    const ScalarUnits& units = rig_.setup.plan.scalars[i];
    const std::string& name = rig_.setup.resolved.scalars(i).name();
    const std::span<float> mean = image.Add(name, 1).values;
    const std::span<float> variance = image.Add(name + "_variance", 1).values;
    const HostArray<float> block = means.Download();
    cells_.ForEach([&](int64_t cell, int64_t place) {
      const RunningMeans::Means own = means.Of(cell, block);
      mean[place] = static_cast<float>(units.FromLattice(own[0]));
      variance[place] = static_cast<float>(units.scale * units.scale * own[1]);
    });
    if (!means.HasBatches()) continue;
    const HalfWidth half_width(means.samples(), means.batch_samples());
    const std::span<float> uncertainty = image.Add(name + "_uncertainty", 1).values;
    cells_.ForEach([&](int64_t cell, int64_t place) {
      uncertainty[place] =
          static_cast<float>(units.scale * half_width.Of(means.BatchesOf(cell, 0)));
    });
  }
}

void ScalarMeans::Save(const std::string& name, CheckpointWriter& writer) const {
  for (size_t i = 0; i < size(); ++i) means_[i].Save(absl::StrCat(name, " scalar ", i), writer);
}

absl::Status ScalarMeans::Load(const std::string& name, const CheckpointReader& reader) {
  for (size_t i = 0; i < size(); ++i) {
    CUMULO_RETURN_IF_ERROR(means_[i].Load(absl::StrCat(name, " scalar ", i), reader));
  }
  return absl::OkStatus();
}

}  // namespace cumulo
