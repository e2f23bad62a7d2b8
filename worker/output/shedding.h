#pragma once

#include <optional>

#include "worker/output/statistics.h"

namespace cumulo {

// The frequency, in Hz, at which a force keeps swinging by more than `least_rms`. There is none for
// a trend, for noise, for a swing that dies away, or for fewer than two periods.
std::optional<double> SheddingFrequency(const Series& force, double least_rms);

}  // namespace cumulo
