#include "worker/solver/instruments/mean_fields.h"

#include <absl/strings/str_cat.h>

#include "worker/kernels/kernel.h"
#include "worker/solver/instruments/averaging_window.h"
#include "worker/solver/instruments/mean_image.h"
#include "worker/solver/instruments/phase_means.h"
#include "worker/solver/instruments/saved_arrays.h"
#include "worker/solver/instruments/scalar_means.h"
#include "worker/solver/instruments/speed_histograms.h"

namespace cumulo {
namespace {

class MeanFields : public Instrument {
 public:
  MeanFields(const Rig& rig, std::shared_ptr<const CellLists> lists)
      : rig_(rig),
        asked_(rig.setup.resolved.output().means()),
        lists_(std::move(lists)),
        parts_(MakeParts()),
        window_(rig, rig.setup.finest() == 0 ? "mean.vti" : "mean.vtm", Settings(),
                asked_.every_steps()) {}

  int64_t NextLaunch(int64_t step) const override { return window_.Next(step); }

  void Launch() override {
    for (Part& part : parts_) {
      if (rig_.nest.step() == window_.start()) Restart(part);
      const Level& level = rig_.nest.levels()[part.cells.level()];
      part.means.Add(level.state(), level.force());
      part.scalars.Add();
      if (part.histograms.size() == 0) continue;
      rig_.device.Launch(
          CountSpeeds(level.state(), level.force(), part.cells.ids(), part.histograms));
    }
  }

  absl::Status WriteResults(Ending ending) override {
    if (ending == Ending::kSteady) {
      window_.Restart();
      Launch();
    }
    if (ending == Ending::kDiverged || samples() == 0) return absl::OkStatus();
    std::vector<Image> images(parts_.size());
    std::ranges::transform(parts_, images.begin(),
                           [&](const Part& part) { return MakeImage(part); });
    return WriteBlocksLater(std::move(images), rig_.results.folder(), "mean");
  }

  void Summarize(Ending ending, v1::Summary& summary) const override {
    window_.Summarize(ending, summary);
    if (ending != Ending::kEndTime || !parts_[0].means.HasBatches()) return;
    DriftTest test(parts_[0].means.batches());
    for (const Part& part : parts_) {
      for (int64_t cell = 0; cell < part.cells.size(); ++cell) {
        for (int axis = 0; axis < 3; ++axis) test.Add(part.means.BatchesOf(cell, 1 + axis));
      }
    }
    test.Warn("velocity field", summary);
  }

  void Save(CheckpointWriter& writer) const override {
    if (samples() == 0) return;
    window_.Save(writer);
    for (const Part& part : parts_) {
      part.means.Save(part.section, writer);
      part.scalars.Save(part.section, writer);
      SaveArray(part.section + " histograms", part.histograms, writer);
    }
  }

  absl::Status Load(const CheckpointReader& reader) override {
    CUMULO_ASSIGN_OR_RETURN(const bool goes_on, window_.Load(reader));
    if (!goes_on) return absl::OkStatus();
    for (Part& part : parts_) {
      CUMULO_RETURN_IF_ERROR(part.means.Load(part.section, reader));
      CUMULO_RETURN_IF_ERROR(part.scalars.Load(part.section, reader));
      CUMULO_RETURN_IF_ERROR(LoadArray(part.section + " histograms", reader, part.histograms));
    }
    return absl::OkStatus();
  }

 private:
  // The sums of a block.
  struct Part {
    const CellList& cells;
    std::string section;
    RunningMeans means;
    ScalarMeans scalars;
    Buffer<uint32_t> histograms;
  };

  std::vector<Part> MakeParts() const {
    const MeanWords words = {NeedsProducts(asked_), Holds(asked_, v1::MeanOutput::MEAN_SPEED)};
    const size_t counts = asked_.speed_percentiles().empty() ? 0 : AddToHistograms::kWords;
    std::vector<Part> parts;
    for (const CellList& cells : *lists_) {
      parts.push_back({cells, absl::StrCat("means ", parts.size()),
                       RunningMeans(rig_.device, cells.ids(), words), ScalarMeans(rig_, cells),
                       Buffer<uint32_t>(rig_.device, cells.ids().size() * counts)});
    }
    return parts;
  }

  std::string Settings() const {
    return absl::StrCat(Describe(*lists_), parts_[0].means.words().count(), " ",
                        parts_[0].histograms.size(), " ", parts_[0].scalars.size(),
                        asked_.uncertainty() ? " batches " : " ");
  }

  int64_t samples() const { return parts_[0].means.samples(); }

  void Restart(Part& part) const {
    const int64_t batch_samples = asked_.uncertainty() ? window_.BatchSamples() : 0;
    part.means.Restart(batch_samples);
    part.scalars.Restart(batch_samples);
    if (part.histograms.size() > 0)
      rig_.device.Clear(part.histograms.data(), part.histograms.bytes());
  }

  Image MakeImage(const Part& part) const {
    std::vector<v1::MeanOutput::Mean> quantities(asked_.quantities_size());
    for (int i = 0; i < asked_.quantities_size(); ++i) quantities[i] = asked_.quantities(i);
    std::erase(quantities, v1::MeanOutput::MEAN_SCALARS);
    const v1::Statistic level = window_.PressureLevel();
    Image image = MeanImage(rig_, part.cells, part.means, quantities, level.mean());
    if (part.means.HasBatches())
      AddUncertainties(rig_, part.cells, part.means, level.uncertainty(), image);
    AddPercentiles(rig_, part.cells, CopyOf(part.histograms), image);
    part.scalars.AddArrays(image);
    const int64_t last = window_.start() + (samples() - 1) * window_.interval();
    image.notes["first_time"] = rig_.setup.plan.TimeOf(window_.start());
    image.notes["last_time"] = rig_.setup.plan.TimeOf(last);
    return image;
  }

  Rig rig_;
  const v1::MeanOutput& asked_;
  std::shared_ptr<const CellLists> lists_;
  std::vector<Part> parts_;
  AveragingWindow window_;
};

}  // namespace

void AddMeanFields(const Rig& rig, InstrumentList& instruments) {
  const Setup& setup = rig.setup;
  const v1::Case& spec = setup.resolved;
  if (!spec.output().has_means()) return;
  const auto lists = std::make_shared<CellLists>();
  for (const Block& block :
       ListBlocks(spec, setup.territories, CutoutOfMeans(spec, setup.plan.lattice))) {
    lists->emplace_back(rig.device, setup, block);
  }
  instruments.push_back(std::make_unique<MeanFields>(rig, lists));
  if (spec.output().means().has_phases()) instruments.push_back(MakePhaseMeans(rig, lists));
}

}  // namespace cumulo
