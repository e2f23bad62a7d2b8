#include "worker/solver/instruments/field_writer.h"

#include "worker/solver/image_reader.h"
#include "worker/solver/instruments/saved_series.h"

namespace cumulo {
namespace {

class FieldWriter : public Instrument {
 public:
  FieldWriter(const Rig& rig, SeriesPlan plan, std::shared_ptr<ImageReader> reader)
      : rig_(rig),
        plan_(std::move(plan)),
        reader_(std::move(reader)),
        series_(rig.results.folder(), plan_.name) {}

  int64_t NextStop(int64_t step) const override {
    return rig_.schedule.NextMultiple(plan_.every, step);
  }

  absl::Status Stop() override {
    const double time = rig_.setup.plan.TimeOf(rig_.nest.step());
    if (series_.Reaches(time)) return absl::OkStatus();
    std::vector<Image> images;
    for (const Block& block : blocks_) {
      CUMULO_ASSIGN_OR_RETURN(images.emplace_back(),
                              reader_->Read(block, plan_.quantities, rig_.mean_density()));
    }
    return series_.Add(time, std::move(images));
  }

  absl::Status WriteResults(Ending ending) override {
    return ending == Ending::kUnfinished ? absl::OkStatus() : Stop();
  }

  void Save(CheckpointWriter& writer) const override { SaveSeries(series_, writer); }
  absl::Status Load(const CheckpointReader& reader) override { return LoadSeries(reader, series_); }

 private:
  Rig rig_;
  SeriesPlan plan_;
  std::vector<Block> blocks_ =
      ListBlocks(rig_.setup.resolved, rig_.setup.territories, plan_.cutout);
  std::shared_ptr<ImageReader> reader_;
  FieldSeries series_;
};

}  // namespace

void AddFieldWriters(const Rig& rig, InstrumentList& instruments) {
  std::shared_ptr<ImageReader> reader;
  for (SeriesPlan& plan : ListSeries(rig.setup.resolved, rig.setup.plan.lattice)) {
    if (!reader) reader = std::make_shared<ImageReader>(rig.device, rig.setup, rig.nest);
    instruments.push_back(std::make_unique<FieldWriter>(rig, std::move(plan), reader));
  }
}

}  // namespace cumulo
