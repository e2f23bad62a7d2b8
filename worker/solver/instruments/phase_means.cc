#include "worker/solver/instruments/phase_means.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <cmath>
#include <ranges>

#include "worker/output/field_series.h"
#include "worker/solver/instruments/averaging_window.h"
#include "worker/solver/instruments/mean_image.h"
#include "worker/solver/instruments/scalar_means.h"

namespace cumulo {
namespace {

class PhaseMeans : public Instrument {
 public:
  PhaseMeans(const Rig& rig, std::shared_ptr<const CellLists> lists)
      : rig_(rig),
        asked_(rig.setup.resolved.output().means().phases()),
        steps_apart_(
            std::clamp(asked_.period() / asked_.count() / rig.setup.plan.units.time, 1., 1e17)),
        lists_(std::move(lists)),
        window_(
            rig, "phases.pvd",
            absl::StrCat(Describe(*lists_), asked_.SerializeAsString(),
                         Holds(rig.setup.resolved.output().means(), v1::MeanOutput::MEAN_SCALARS)
                             ? " scalars"
                             : "",
                         batched() ? " batches " : ""),
            1) {
    phases_.resize(asked_.count());
    for (std::vector<Sums>& phase : phases_) {
      for (const CellList& cells : *lists_)
        phase.push_back({RunningMeans(rig.device, cells.ids(), {}), ScalarMeans(rig, cells)});
    }
  }

  int64_t NextLaunch(int64_t step) const override {
    return StepOf(InstantAfter(window_.Next(step) - 1));
  }

  void Launch() override {
    const int64_t step = rig_.nest.step();
    const double periods =
        static_cast<double>(rig_.setup.plan.steps - step) / steps_apart_ / asked_.count();
    for (size_t block = 0; block < lists_->size(); ++block) {
      auto& [means, scalars] = phases_[InstantAfter(step - 1) % asked_.count()][block];
      if (means.samples() == 0 && batched()) {
        const int64_t batch =
            std::max<int64_t>(1, static_cast<int64_t>(periods + 1) / BatchMeans::kUsual);
        means.Restart(batch);
        scalars.Restart(batch);
      }
      const Level& level = rig_.nest.levels()[(*lists_)[block].level()];
      means.Add(level.state(), level.force());
      scalars.Add();
    }
  }

  absl::Status WriteResults(Ending ending) override {
    if (ending == Ending::kDiverged) return absl::OkStatus();
    FieldSeries series(rig_.results.folder(), "phases");
    for (int i = 0; i < asked_.count(); ++i) {
      if (phases_[i][0].flow.samples() == 0) continue;
      std::vector<Image> images(lists_->size());
      for (size_t block = 0; block < images.size(); ++block) images[block] = MakeImage(i, block);
      CUMULO_RETURN_IF_ERROR(series.Add(asked_.period() * i / asked_.count(), std::move(images)));
    }
    return absl::OkStatus();
  }

  void Summarize(Ending ending, v1::Summary& summary) const override {
    window_.Summarize(ending, summary);
    const auto missing =
        std::ranges::count(phases_, 0, [](const auto& phase) { return phase[0].flow.samples(); });
    if (ending != Ending::kEndTime || missing == 0) return;
    *summary.add_warnings() = MakeWarning(
        "missing_phases", absl::StrFormat("the averaging window is shorter than a period, so "
                                          "phases.pvd lacks %d of its %d phases; raise time.end",
                                          missing, asked_.count()));
  }

  void Save(CheckpointWriter& writer) const override {
    if (window_.count() == 0) return;
    window_.Save(writer);
    int section = 0;
    for (const Sums& sums : std::views::join(phases_)) {
      sums.flow.Save(absl::StrCat("phase ", section), writer);
      sums.scalars.Save(absl::StrCat("phase ", section++), writer);
    }
  }

  absl::Status Load(const CheckpointReader& reader) override {
    CUMULO_ASSIGN_OR_RETURN(const bool goes_on, window_.Load(reader));
    if (!goes_on) return absl::OkStatus();
    int section = 0;
    for (Sums& sums : std::views::join(phases_)) {
      CUMULO_RETURN_IF_ERROR(sums.flow.Load(absl::StrCat("phase ", section), reader));
      CUMULO_RETURN_IF_ERROR(sums.scalars.Load(absl::StrCat("phase ", section++), reader));
    }
    return absl::OkStatus();
  }

 private:
  struct Sums {
    RunningMeans flow;
    ScalarMeans scalars;
  };

  // The instants of all periods are numbered from time zero on.
  int64_t StepOf(int64_t instant) const {
    return std::llround(static_cast<double>(instant) * steps_apart_);
  }
  int64_t InstantAfter(int64_t step) const {
    auto instant = static_cast<int64_t>(static_cast<double>(step) / steps_apart_);
    while (StepOf(instant) <= step) ++instant;
    return instant;
  }

  bool batched() const { return rig_.setup.resolved.output().means().uncertainty(); }

  Image MakeImage(int phase, size_t block) const {
    const CellList& cells = (*lists_)[block];
    const RunningMeans& means = phases_[phase][block].flow;
    const int64_t batch = means.batch_samples();
    int64_t instant = InstantAfter(window_.start() - 1);
    while (instant % asked_.count() != phase) ++instant;
    double level_sum = 0;
    BatchMeans levels;
    for (int64_t count = 1; count <= means.samples(); ++count, instant += asked_.count()) {
      level_sum += rig_.results.PressureLevelAt(rig_.setup.plan.TimeOf(StepOf(instant)));
      if (batch > 0 && count % batch == 0) {
        levels.Add(count / batch - 1, level_sum / static_cast<double>(batch));
      }
    }
    Image image = MeanImage(rig_, cells, means,
                            {v1::MeanOutput::MEAN_VELOCITY, v1::MeanOutput::MEAN_PRESSURE},
                            level_sum / static_cast<double>(means.samples()));
    if (means.HasBatches()) {
      AddUncertainties(rig_, cells, means, HalfWidth(means.samples(), batch).Of(levels), image);
    }
    phases_[phase][block].scalars.AddArrays(image);
    return image;
  }

  Rig rig_;
  const v1::Phases& asked_;
  double steps_apart_;
  std::shared_ptr<const CellLists> lists_;
  AveragingWindow window_;
  // By phase and block.
  std::vector<std::vector<Sums>> phases_;
};

}  // namespace

std::unique_ptr<Instrument> MakePhaseMeans(const Rig& rig, std::shared_ptr<const CellLists> lists) {
  return std::make_unique<PhaseMeans>(rig, std::move(lists));
}

}  // namespace cumulo
