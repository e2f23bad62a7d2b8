#include "common/plan/output_volume.h"

#include <absl/strings/str_format.h>

#include <cmath>

#include "common/plan/output_plan.h"
#include "common/plan/particle_plan.h"

namespace cumulo {
namespace {

constexpr double kMostFiles = 20000;
constexpr double kMostBytes = 1e13;
// Velocity and pressure.
constexpr int kFlowWords = 4;
// The bins, and the lowest and highest speed.
constexpr int kHistogramWords = 34;

struct Volume {
  double files = 0;
  double bytes = 0;

  double ShareOfLimit() const { return std::max(files / kMostFiles, bytes / kMostBytes); }
};

// Each cell also has the solid flag and, if there are levels, one that hides it.
using FileBytes = std::function<double(const Cutout&, int words)>;

double CellsOf(const Cutout& cutout, const Lattice& lattice, const FinerCells& finer) {
  return static_cast<double>(ViewOf(cutout, lattice).box.cells()) + (finer ? finer(cutout) : 0);
}

double CountFiles(double every, double end, int64_t steps) {
  return std::clamp(std::ceil(end / every - 1e-9), 1., static_cast<double>(steps));
}

Volume VolumeOfParticles(const v1::Case& spec, int64_t steps) {
  const v1::ParticleOutput& output = spec.output().particles();
  if (output.has_none()) return {};
  const double times =
      output.has_every() ? CountFiles(output.every(), spec.time().end(), steps) : 1;
  return {times * spec.particles_size(),
          CountParticles(spec) * (times * kParticleFileBytes + kParticleRowBytes)};
}

Volume VolumeOf(const SeriesPlan& series, const v1::Case& spec, int64_t steps,
                const FileBytes& bytes) {
  const double files = CountFiles(series.every, spec.time().end(), steps);
  int words = 0;
  for (const v1::Quantity quantity : series.quantities) {
    words += quantity == v1::QUANTITY_SCALARS ? spec.scalars_size() : ComponentsOf(quantity);
  }
  return {files, files * bytes(series.cutout, words)};
}

absl::StatusOr<double> SeriesBytes(const v1::Case& spec, const Lattice& lattice, int64_t steps,
                                   const FileBytes& bytes) {
  Volume total = VolumeOfParticles(spec, steps);
  const bool particles_repeat = spec.output().particles().has_every();
  Volume worst = particles_repeat ? total : Volume{};
  std::string setting = particles_repeat ? "output.particles" : "";
  for (const SeriesPlan& series : ListSeries(spec, lattice)) {
    const Volume volume = VolumeOf(series, spec, steps, bytes);
    total.files += volume.files;
    total.bytes += volume.bytes;
    if (volume.files > 1 && volume.ShareOfLimit() > worst.ShareOfLimit()) {
      worst = volume;
      setting = series.setting;
    }
  }
  if (setting.empty() || total.ShareOfLimit() <= 1) return total.bytes;
  return CaseError(setting + ".every",
                   absl::StrFormat("the output comes to %.0f fields and %.3g GB, past the limit of "
                                   "%g fields and %g GB; write them less often, or use a stride, a "
                                   "box or a slice",
                                   total.files, total.bytes / 1e9, kMostFiles, kMostBytes / 1e9));
}

absl::StatusOr<double> MeanFileBytes(const v1::Case& spec, const Lattice& lattice, int64_t steps,
                                     const FileBytes& bytes) {
  if (!spec.output().has_means()) return 0;
  const v1::MeanOutput means = OutputOf(spec).means();
  const v1::Phases& phases = means.phases();
  const double time_step = spec.time().end() / static_cast<double>(steps);
  if (phases.period() < phases.count() * time_step) {
    return CaseError("output.means.phases",
                     absl::StrFormat("they are %.3g s apart, which is less than the time step of "
                                     "%.3g s; give a longer period or a lower count",
                                     phases.period() / phases.count(), time_step));
  }
  const int scalars = Holds(means, v1::MeanOutput::MEAN_SCALARS) ? spec.scalars_size() : 0;
  const int uncertainties = means.uncertainty() ? kFlowWords + scalars : 0;
  int words = means.speed_percentiles_size() + uncertainties + 2 * scalars;
  if (means.uncertainty() && Holds(means, v1::MeanOutput::MEAN_SPEED)) ++words;
  for (const int mean : means.quantities()) {
    if (mean != v1::MeanOutput::MEAN_SCALARS)
      words += ComponentsOf(static_cast<v1::MeanOutput::Mean>(mean));
  }
  const Cutout cutout = CutoutOfMeans(spec, lattice);
  const double window = spec.time().end() - AverageFrom(spec.time());
  // A phase needs four samples for its uncertainty.
  const int phase_words =
      kFlowWords + 2 * scalars + (window >= 3 * phases.period() ? uncertainties : 0);
  return bytes(cutout, words) + phases.count() * bytes(cutout, phase_words);
}

}  // namespace

absl::StatusOr<double> OutputBytes(const v1::Case& spec, const Lattice& lattice, int64_t steps,
                                   const FinerCells& finer) {
  const FileBytes bytes = [&](const Cutout& cutout, int words) {
    return (4. * words + (spec.refinement().empty() ? 1 : 2)) * CellsOf(cutout, lattice, finer);
  };
  CUMULO_ASSIGN_OR_RETURN(const double series, SeriesBytes(spec, lattice, steps, bytes));
  CUMULO_ASSIGN_OR_RETURN(const double means, MeanFileBytes(spec, lattice, steps, bytes));
  return series + means;
}

double MeansBytes(const v1::Case& spec, const Lattice& lattice, int64_t fluid_cells,
                  const FinerCells& finer) {
  if (!spec.output().has_means()) return 0;
  const v1::MeanOutput means = OutputOf(spec).means();
  // The first is the cell's id.
  const int scalars = Holds(means, v1::MeanOutput::MEAN_SCALARS) ? spec.scalars_size() : 0;
  int words = 1 + (kFlowWords + 2 * scalars) * (1 + means.phases().count());
  if (NeedsProducts(means)) words += 6;
  if (Holds(means, v1::MeanOutput::MEAN_SPEED)) words += 1;
  if (!means.speed_percentiles().empty()) words += kHistogramWords;
  return 4. * words *
         std::min<double>(fluid_cells, CellsOf(CutoutOfMeans(spec, lattice), lattice, finer));
}

}  // namespace cumulo
