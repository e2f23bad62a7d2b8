#include "worker/output/statistics.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace cumulo {
namespace {

constexpr size_t kSlowModes = 6;
// The 97.5% point of Student's t, with kSlowModes degrees of freedom.
constexpr double kStudentT = 2.447;
// At this many uncertainties, chance raises about one false alarm in a hundred.
constexpr double kDriftUncertainties = 2.5;

// Sample i's share of the whole time, by the trapezoidal rule.
double Weight(const Series& series, size_t i) {
  if (series.duration() <= 0) return 1.0 / series.size();
  const double before = series.time[i == 0 ? 0 : i - 1];
  const double after = series.time[std::min(i + 1, series.size() - 1)];
  return (after - before) / (2 * series.duration());
}

Series Range(const Series& series, size_t begin, size_t end) {
  return {{series.time.begin() + begin, series.time.begin() + end},
          {series.value.begin() + begin, series.value.begin() + end}};
}

// A transient swells the uncertainty of its own half, so the quieter half tells the noise.
double Noise(const Series& series) {
  return std::min(Uncertainty(series.Part(0, 2)), Uncertainty(series.Part(1, 2)))
      .value_or(HUGE_VAL);
}

}  // namespace

Series Series::From(double start) const {
  // A sample's time, steps times the time step, may fall short by a rounding error.
  const auto first = std::ranges::lower_bound(time, start * (1 - 1e-12));
  return Range(*this, first - time.begin(), size());
}

double Series::At(double when) const {
  const size_t next = std::ranges::upper_bound(time, when) - time.begin();
  if (next == 0) return value.front();
  if (next == size()) return value.back();
  return std::lerp(value[next - 1], value[next],
                   (when - time[next - 1]) / (time[next] - time[next - 1]));
}

Series Series::Part(size_t index, size_t parts) const {
  const size_t intervals = size() - 1;
  return Range(*this, index * intervals / parts, (index + 1) * intervals / parts + 1);
}

double Mean(const Series& series) {
  // Summing differences keeps a constant's mean exact.
  const double base = series.value.back();
  double sum = 0;
  for (size_t i = 0; i < series.size(); ++i) sum += Weight(series, i) * (series.value[i] - base);
  return base + sum;
}

double RmsAboutMean(const Series& series) {
  const double mean = Mean(series);
  double sum = 0;
  for (size_t i = 0; i < series.size(); ++i) {
    sum += Weight(series, i) * std::pow(series.value[i] - mean, 2);
  }
  return std::sqrt(sum);
}

// The equal-weighted cosine estimator. The mean is the series' cosine mode of order zero, and the
// next slowest modes scatter as much as it does, whatever the correlation over shorter times. A
// periodic signal leaks into them about as much as its broken last period shifts the mean.
std::optional<double> Uncertainty(const Series& series) {
  if (series.size() < kSlowModes + 2 || series.duration() <= 0) return std::nullopt;
  const double mean = Mean(series);
  std::array<double, kSlowModes> modes{};
  for (size_t i = 0; i < series.size(); ++i) {
    const double share = Weight(series, i) * (series.value[i] - mean);
    const double angle = std::numbers::pi * (series.time[i] - series.time[0]) / series.duration();
    for (size_t k = 0; k < kSlowModes; ++k) modes[k] += share * std::cos((k + 1) * angle);
  }
  double variance = 0;
  for (const double mode : modes) variance += 2 * mode * mode / kSlowModes;
  return kStudentT * std::sqrt(variance);
}

v1::Statistic StatisticOf(const Series& series, double average_from) {
  v1::Statistic statistic;
  statistic.set_last(series.value.back());
  const Series window = series.From(average_from);
  if (window.size() == 0) return statistic;
  statistic.set_mean(Mean(window));
  statistic.set_min(std::ranges::min(window.value));
  statistic.set_max(std::ranges::max(window.value));
  statistic.set_rms(RmsAboutMean(window));
  if (const auto uncertainty = Uncertainty(window)) statistic.set_uncertainty(*uncertainty);
  return statistic;
}

double Drift(const Series& series, size_t among) {
  if (series.size() == 0) return 0;
  const double change = Mean(series.Part(1, 2)) - Mean(series.Part(0, 2));
  if (!(std::abs(change) > kDriftUncertainties * Noise(series))) return 0;
  // Among many series the bar is higher, as the tail of Student's t falls with the power of its
  // degrees of freedom. A steady slope would never clear it if it counted as noise.
  Series level = series;
  for (size_t i = 0; i < level.size(); ++i) {
    level.value[i] -= 2 * change * (level.time[i] - level.time[0]) / level.duration();
  }
  const double bar = kDriftUncertainties * std::pow(among, 1. / kSlowModes);
  return among == 1 || std::abs(change) > bar * Noise(level) ? change : 0;
}

}  // namespace cumulo
