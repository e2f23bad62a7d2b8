#include "worker/solver/particles/particle_tracker.h"

#include <ranges>

#include "worker/solver/instruments/saved_series.h"
#include "worker/solver/particles/particle_files.h"
#include "worker/solver/particles/swarm.h"

namespace cumulo {
namespace {

class ParticleTracker : public Instrument {
 public:
  ParticleTracker(const Rig& rig, std::shared_ptr<const Habitat> habitat, int index)
      : rig_(rig),
        name_(rig.setup.resolved.particles(index).name()),
        swarm_(rig, std::move(habitat), index),
        series_(rig.results.folder(), "particles/" + name_) {}

  int64_t NextLaunch(int64_t step) const override { return swarm_.NextMove(step); }
  void Launch() override { swarm_.Move(); }

  int64_t NextStop(int64_t step) const override {
    return output().has_every() ? rig_.schedule.NextMultiple(output().every(), step) : kNever;
  }
  absl::Status Stop() override {
    return output().has_every() ? AddToSeries(swarm_.TakeCensus()) : absl::OkStatus();
  }

  absl::Status WriteResults(Ending ending) override {
    summary_.reset();
    if (ending == Ending::kDiverged) return absl::OkStatus();
    const Census census = swarm_.TakeCensus();
    summary_ = SummarizeCensus(census, rig_.setup.surfaces);
    if (output().has_none()) return absl::OkStatus();
    if (ending != Ending::kUnfinished) CUMULO_RETURN_IF_ERROR(AddToSeries(census));
    const auto surfaces =
        std::ranges::to<std::vector>(std::views::transform(rig_.setup.surfaces, &Surface::name));
    return rig_.results.folder().WriteLater(series_.name() + ".csv", census.size_bytes(),
                                            [census, surfaces](const std::filesystem::path& path) {
                                              return WriteParticleTable(census, surfaces, path);
                                            });
  }

  void Summarize(Ending /*ending*/, v1::Summary& summary) const override {
    if (summary_) (*summary.mutable_particles())[name_] = *summary_;
  }

  void Save(CheckpointWriter& writer) const override {
    swarm_.Save(writer);
    SaveSeries(series_, writer);
  }

  absl::Status Load(const CheckpointReader& reader) override {
    CUMULO_RETURN_IF_ERROR(swarm_.Load(reader));
    return LoadSeries(reader, series_);
  }

 private:
  const v1::ParticleOutput& output() const { return rig_.setup.resolved.output().particles(); }

  absl::Status AddToSeries(const Census& census) {
    const double time = rig_.setup.plan.TimeOf(rig_.nest.step());
    if (series_.Reaches(time)) return absl::OkStatus();
    const bool compressed =
        rig_.setup.resolved.output().compression() == v1::Output::COMPRESSION_ZLIB;
    return series_.Add(time, ".vtp", census.size_bytes(),
                       [census, compressed](const std::filesystem::path& path) {
                         return WriteParticleCloud(census, compressed, path);
                       });
  }

  Rig rig_;
  std::string name_;
  Swarm swarm_;
  FieldSeries series_;
  // As of the last results.
  std::optional<v1::ParticleSummary> summary_;
};

}  // namespace

void AddParticleTrackers(const Rig& rig, InstrumentList& instruments) {
  std::shared_ptr<const Habitat> habitat;
  for (int i = 0; i < rig.setup.resolved.particles_size(); ++i) {
    if (!habitat) habitat = std::make_shared<Habitat>(rig);
    instruments.push_back(std::make_unique<ParticleTracker>(rig, habitat, i));
  }
}

}  // namespace cumulo
