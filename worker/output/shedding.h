#pragma once

#include <optional>

#include "worker/output/statistics.h"

namespace cumulo {

// The frequency, in Hz, at which a force keeps swinging by more than `least_rms`. There is none for
// a trend, for noise, for a swing that dies away, or for fewer than two periods.
std::optional<double> SheddingFrequency(const Series& force, double least_rms);

// A one-sided power spectral density. Its sum times `spacing` is the variance about the trend.
struct Spectrum {
  // In Hz. The first value is at zero.
  double spacing = 0;
  std::vector<double> density;
};

// It is empty for fewer than 16 samples.
Spectrum SpectrumOf(const Series& series);

}  // namespace cumulo
