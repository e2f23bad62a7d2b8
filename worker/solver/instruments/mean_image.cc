#include "worker/solver/instruments/mean_image.h"

#include <cmath>

#include "common/case/vocabulary.h"
#include "common/case/wording.h"
#include "worker/solver/instruments/speed_histograms.h"

namespace cumulo {
namespace {

// The number of velocity components, and the lattice's speed in m/s.
struct Scale {
  explicit Scale(const Rig& rig)
      : dimensions(rig.setup.plan.lattice.dimensions), speed(rig.setup.plan.units.velocity()) {}

  // A 2D case has no z component but rounding.
  double OfWord(int word) const { return word <= dimensions ? speed : 0; }

  int dimensions;
  double speed;
};

double TurbulenceIntensity(const RunningMeans::Means& means, int dimensions) {
  double variance = 0;
  double square = 0;
  for (int axis = 0; axis < dimensions; ++axis) {
    variance += means[MeanWords::kFlow + axis] / dimensions;
    square += means[1 + axis] * means[1 + axis];
  }
  return square == 0 ? 0 : std::sqrt(variance / square);
}

double ComponentOf(v1::MeanOutput::Mean mean, int component, const RunningMeans::Means& means,
                   MeanWords words, const Rig& rig, double pressure_level) {
  const Scale scale(rig);
  switch (mean) {
    case v1::MeanOutput::MEAN_VELOCITY:
      return means[1 + component] * scale.OfWord(1 + component);
    case v1::MeanOutput::MEAN_PRESSURE:
      return rig.setup.plan.units.Pressure(means[0]) + pressure_level;
    case v1::MeanOutput::MEAN_REYNOLDS_STRESS:
      return means[MeanWords::kFlow + component] * scale.OfWord(words.FirstFactor(component)) *
             scale.OfWord(words.SecondFactor(component));
    case v1::MeanOutput::MEAN_TURBULENCE_INTENSITY:
      return TurbulenceIntensity(means, scale.dimensions);
    default:
      return means[words.speed_word()] * scale.speed;
  }
}

}  // namespace

Image MeanImage(const Rig& rig, const CellList& cells, const RunningMeans& means,
                const std::vector<v1::MeanOutput::Mean>& quantities, double pressure_level) {
  Image image = cells.MakeImage();
  image.notes["samples"] = static_cast<double>(means.samples());
  for (const auto mean : quantities) {
    image.Add(WordOf(*v1::MeanOutput::Mean_descriptor()->FindValueByNumber(mean)),
              ComponentsOf(mean));
  }
  const HostArray<float> block = means.Download();
  cells.ForEach([&](int64_t cell, int64_t place) {
    const RunningMeans::Means own = means.Of(cell, block);
    for (size_t i = 0; i < quantities.size(); ++i) {
      const Image::Array& array = image.arrays[i];
      for (int k = 0; k < array.components; ++k) {
        array.values[place * array.components + k] =
            ComponentOf(quantities[i], k, own, means.words(), rig, pressure_level);
      }
    }
  });
  return image;
}

void AddUncertainties(const Rig& rig, const CellList& cells, const RunningMeans& means,
                      double level_uncertainty, Image& image) {
  const Scale scale(rig);
  const HalfWidth half_width(means.samples(), means.batch_samples());
  const std::span<float> velocity = image.Add("velocity_uncertainty", 3).values;
  const std::span<float> pressure = image.Add("pressure_uncertainty", 1).values;
  const MeanWords words = means.words();
  std::span<float> speed;
  if (words.speed) speed = image.Add("speed_uncertainty", 1).values;
  cells.ForEach([&](int64_t cell, int64_t place) {
    const auto of = [&](int word) { return half_width.Of(means.BatchesOf(cell, word)); };
    if (words.speed) speed[place] = of(words.speed_word()) * scale.speed;
    pressure[place] = rig.setup.plan.units.PressureChange(of(0)) + level_uncertainty;
    for (int axis = 0; axis < 3; ++axis) {
      velocity[3 * place + axis] = of(1 + axis) * scale.OfWord(1 + axis);
    }
  });
}

void AddPercentiles(const Rig& rig, const CellList& cells, std::span<const uint32_t> histograms,
                    Image& image) {
  const Scale scale(rig);
  for (const double percent : rig.setup.resolved.output().means().speed_percentiles()) {
    const std::span<float> speeds = image.Add("speed_p" + ShortestText(percent), 1).values;
    cells.ForEach([&](int64_t cell, int64_t place) {
      speeds[place] = scale.speed * SpeedQuantile(histograms, cell, percent / 100);
    });
  }
}

}  // namespace cumulo
