#include "worker/solver/instruments/mean_fields.h"

#include <absl/strings/str_cat.h>

#include "worker/kernels/kernel.h"
#include "worker/solver/instruments/averaging_window.h"
#include "worker/solver/instruments/mean_image.h"
#include "worker/solver/instruments/phase_means.h"
#include "worker/solver/instruments/saved_arrays.h"
#include "worker/solver/instruments/speed_histograms.h"

namespace cumulo {
namespace {

constexpr char kFile[] = "mean.vti";
constexpr char kHistograms[] = "speed histograms";

class MeanFields : public Instrument {
 public:
  MeanFields(const Rig& rig, std::shared_ptr<const CellList> cells)
      : rig_(rig),
        asked_(rig.setup.resolved.output().means()),
        cells_(std::move(cells)),
        means_(rig.device, cells_->ids(),
               {NeedsProducts(asked_), Holds(asked_, v1::MeanOutput::MEAN_SPEED)}),
        histograms_(rig.device, asked_.speed_percentiles().empty()
                                    ? 0
                                    : cells_->ids().size() * AddToHistograms::kWords),
        window_(rig, kFile,
                absl::StrCat(cells_->Describe(), means_.words().count(), " ", histograms_.size(),
                             asked_.uncertainty() ? " batches " : " "),
                asked_.every_steps()) {}

  int64_t NextLaunch(int64_t step) const override { return window_.Next(step); }

  void Launch() override {
    const Level& level = rig_.level;
    if (level.step() == window_.start()) Restart();
    means_.Add(level.state(), level.force());
    if (histograms_.size() == 0) return;
    rig_.device.Launch(CountSpeeds(level.state(), level.force(), cells_->ids(), histograms_));
  }

  absl::Status WriteResults(Ending ending) override {
    if (ending == Ending::kSteady) {
      window_.Restart();
      Launch();
    }
    if (ending == Ending::kDiverged || means_.samples() == 0) return absl::OkStatus();
    return WriteImageLater(MakeImage(), rig_.results.folder(), kFile);
  }

  void Summarize(Ending ending, v1::Summary& summary) const override {
    window_.Summarize(ending, summary);
    if (ending != Ending::kEndTime || !means_.HasBatches()) return;
    DriftTest test(means_.batches());
    for (int64_t cell = 0; cell < cells_->size(); ++cell) {
      for (int axis = 0; axis < 3; ++axis) test.Add(means_.BatchesOf(cell, 1 + axis));
    }
    test.Warn("velocity field", summary);
  }

  void Save(CheckpointWriter& writer) const override {
    if (means_.samples() == 0) return;
    window_.Save(writer);
    means_.Save(kFile, writer);
    SaveArray(kHistograms, histograms_, writer);
  }

  absl::Status Load(const CheckpointReader& reader) override {
    CUMULO_ASSIGN_OR_RETURN(const bool goes_on, window_.Load(reader));
    if (!goes_on) return absl::OkStatus();
    CUMULO_RETURN_IF_ERROR(means_.Load(kFile, reader));
    return LoadArray(kHistograms, reader, histograms_);
  }

 private:
  void Restart() {
    means_.Restart(asked_.uncertainty() ? window_.BatchSamples() : 0);
    if (histograms_.size() > 0) rig_.device.Clear(histograms_.data(), histograms_.bytes());
  }

  Image MakeImage() const {
    std::vector<v1::MeanOutput::Mean> quantities(asked_.quantities_size());
    for (int i = 0; i < asked_.quantities_size(); ++i) quantities[i] = asked_.quantities(i);
    const v1::Statistic level = window_.PressureLevel();
    Image image = MeanImage(rig_, *cells_, means_, quantities, level.mean());
    if (means_.HasBatches()) AddUncertainties(rig_, *cells_, means_, level.uncertainty(), image);
    AddPercentiles(rig_, *cells_, CopyOf(histograms_), image);
    const int64_t last = window_.start() + (means_.samples() - 1) * window_.interval();
    image.notes["first_time"] = rig_.setup.plan.TimeOf(window_.start());
    image.notes["last_time"] = rig_.setup.plan.TimeOf(last);
    return image;
  }

  Rig rig_;
  const v1::MeanOutput& asked_;
  std::shared_ptr<const CellList> cells_;
  RunningMeans means_;
  Buffer<uint32_t> histograms_;
  AveragingWindow window_;
};

}  // namespace

void AddMeanFields(const Rig& rig, InstrumentList& instruments) {
  const v1::Case& spec = rig.setup.resolved;
  if (!spec.output().has_means()) return;
  const auto cells =
      std::make_shared<CellList>(rig.device, rig.setup, ViewOfMeans(spec, rig.setup.plan.lattice));
  instruments.push_back(std::make_unique<MeanFields>(rig, cells));
  if (spec.output().means().has_phases()) instruments.push_back(MakePhaseMeans(rig, cells));
}

}  // namespace cumulo
