#include "worker/output/shedding.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <kissfft/kissfft.hh>
#include <numbers>
#include <numeric>

namespace cumulo {
namespace {

constexpr size_t kFewestSamples = 16;
constexpr double kFewestPeriods = 2;
// Anything faster is the lattice's own ringing.
constexpr double kFewestSamplesPerPeriod = 4;
// With this much zero padding, a parabola finds a peak to a thousandth of its width.
constexpr size_t kPadding = 4;

// The same number of samples, evenly spaced.
Series Resampled(const Series& series) {
  Series even = series;
  size_t next = 1;
  for (size_t i = 0; i < even.size(); ++i) {
    even.time[i] = series.time[0] + series.duration() * i / (series.size() - 1);
    while (next + 1 < series.size() && series.time[next] < even.time[i]) ++next;
    const double share =
        (even.time[i] - series.time[next - 1]) / (series.time[next] - series.time[next - 1]);
    even.value[i] = std::lerp(series.value[next - 1], series.value[next], share);
  }
  return even;
}

double Hann(size_t i, size_t size) {
  return std::pow(std::sin(std::numbers::pi * i / (size - 1)), 2);
}

// Takes away the straight line that fits best under the Hann window.
void RemoveTrend(std::vector<double>& values) {
  const double middle = (values.size() - 1) / 2.0;
  double weights = 0, level = 0, spread = 0, slope = 0;
  for (size_t i = 0; i < values.size(); ++i) {
    const double weight = Hann(i, values.size());
    weights += weight;
    level += weight * values[i];
    spread += weight * (i - middle) * (i - middle);
    slope += weight * (i - middle) * values[i];
  }
  for (size_t i = 0; i < values.size(); ++i) {
    values[i] -= level / weights + slope / spread * (i - middle);
  }
}

// Turbulence modulates a swing too, but seldom steadily or by half.
bool DiesAway(const Series& swing) {
  const auto falls = [&swing](size_t part, size_t parts, double factor) {
    return RmsAboutMean(swing.Part(part, parts)) <
           factor * RmsAboutMean(swing.Part(part - 1, parts));
  };
  return falls(1, 2, 0.5) || (falls(1, 4, 0.93) && falls(2, 4, 0.93) && falls(3, 4, 0.93));
}

// The power under a Hann window, from zero up to half the sampling rate.
std::vector<double> PowerSpectrum(const std::vector<double>& values, size_t padding) {
  const size_t size = std::bit_ceil(padding * values.size());
  std::vector<std::complex<double>> windowed(size), transform(size);
  for (size_t i = 0; i < values.size(); ++i) windowed[i] = Hann(i, values.size()) * values[i];
  kissfft<double>(size, /*inverse=*/false).transform(windowed.data(), transform.data());
  std::vector<double> power(size / 2);
  for (size_t k = 0; k < power.size(); ++k) power[k] = std::norm(transform[k]);
  return power;
}

// The top of the parabola through the logarithms of three bins.
double RefinedPeak(const std::vector<double>& power, size_t peak) {
  const double left = std::log(power[peak - 1] / power[peak]);
  const double right = std::log(power[peak + 1] / power[peak]);
  return peak + (left - right) / (2 * (left + right));
}

double PowerShare(const std::vector<double>& power, double centre, double half_width) {
  double near = 0;
  for (size_t k = 0; k < power.size(); ++k) {
    if (std::abs(k - centre) <= half_width) near += power[k];
  }
  return near / std::accumulate(power.begin(), power.end(), 0.0);
}

}  // namespace

std::optional<double> SheddingFrequency(const Series& force, double least_rms) {
  if (force.size() < kFewestSamples) return std::nullopt;
  Series swing = Resampled(force);
  RemoveTrend(swing.value);
  if (RmsAboutMean(swing) <= least_rms || DiesAway(swing)) return std::nullopt;

  const std::vector<double> power = PowerSpectrum(swing.value, kPadding);
  const size_t highest = std::ranges::max_element(power) - power.begin();
  if (highest == 0 || highest > 2 * power.size() / kFewestSamplesPerPeriod) return std::nullopt;
  const double peak = RefinedPeak(power, highest);
  const double bins_per_period = 2.0 * power.size() / (swing.size() - 1);
  const double periods = peak / bins_per_period;

  // A turbulent wake's peak is some 20% wide. Over few periods noise can look like a peak too, so
  // those need a cleaner one.
  const double share = PowerShare(power, peak, std::max(0.2 * peak, 1.5 * bins_per_period));
  if (periods >= kFewestPeriods && share >= 0.35 + 1 / periods) return periods / swing.duration();
  return std::nullopt;
}

Spectrum SpectrumOf(const Series& series) {
  if (series.size() < kFewestSamples) return {};
  Series swing = Resampled(series);
  RemoveTrend(swing.value);
  std::vector<double> power = PowerSpectrum(swing.value, 1);
  const double intervals = static_cast<double>(swing.size()) - 1;
  const double rate = intervals / swing.duration();
  // The mean square of a Hann window is 3/8.
  for (double& value : power) value *= 2 / (rate * intervals * 3 / 8);
  power[0] /= 2;
  return {rate / (2.0 * power.size()), power};
}

}  // namespace cumulo
