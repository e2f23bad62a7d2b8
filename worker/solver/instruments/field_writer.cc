#include "worker/solver/instruments/field_writer.h"

#include "worker/output/field_series.h"
#include "worker/solver/fields.h"

namespace cumulo {
namespace {

class FieldWriter : public Instrument {
 public:
  FieldWriter(const Rig& rig, const std::string& name, const v1::FieldOutput& output)
      : rig_(rig),
        every_(output.has_every() ? output.every() : std::numeric_limits<double>::infinity()),
        series_(rig.results.folder(), name) {}

  int64_t NextStop(int64_t step) const override { return rig_.schedule.NextMultiple(every_, step); }

  absl::Status Stop() override {
    const std::vector<double>& written = series_.times();
    if (!written.empty() && written.back() >= rig_.setup.plan.TimeOf(rig_.level.step())) {
      return absl::OkStatus();
    }
    CUMULO_ASSIGN_OR_RETURN(Field field,
                            ReadField(rig_.device, rig_.setup, rig_.level,
                                      {{}, rig_.setup.plan.lattice.size}, rig_.mean_density()));
    return series_.Add(std::move(field));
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
  std::string section() const { return series_.name() + ".pvd"; }

  Rig rig_;
  double every_;
  FieldSeries series_;
};

}  // namespace

void AddFieldWriters(const Rig& rig, InstrumentList& instruments) {
  const v1::FieldOutput& fields = rig.setup.resolved.output().fields();
  if (!fields.has_none())
    instruments.push_back(std::make_unique<FieldWriter>(rig, "fields", fields));
}

}  // namespace cumulo
