#include "worker/solver/instruments/field_writer.h"

#include "worker/output/field_series.h"
#include "worker/solver/image_reader.h"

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
    if (!series_.times().empty() && series_.times().back() >= time) return absl::OkStatus();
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

  void Save(CheckpointWriter& writer) const override {
    checkpoint::Times saved;
    saved.mutable_times()->Add(series_.times().begin(), series_.times().end());
    writer.Add(section(), saved.SerializeAsString());
  }

  absl::Status Load(const CheckpointReader& reader) override {
    if (!reader.Has(section())) return absl::OkStatus();
    CUMULO_ASSIGN_OR_RETURN(const auto saved, reader.Read<checkpoint::Times>(section()));
    series_.Resume({saved.times().begin(), saved.times().end()});
    return absl::OkStatus();
  }

 private:
  std::string section() const { return plan_.name + ".pvd"; }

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
