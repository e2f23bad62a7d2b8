#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "cumulo/v1/summary.pb.h"

namespace cumulo {

// A quantity's finite values at rising times. Means weigh each by the time that it stands for.
struct Series {
  size_t size() const { return time.size(); }
  double duration() const { return time.back() - time.front(); }
  // The samples from `start` on.
  Series From(double start) const;
  // Linear between the samples, of which there must be one, and constant outside them.
  double At(double when) const;
  // One of `parts` stretches with equal numbers of samples. Neighbours share a sample.
  Series Part(size_t index, size_t parts) const;

  std::vector<double> time;
  std::vector<double> value;
};

// These need at least one sample.
double Mean(const Series& series);
double RmsAboutMean(const Series& series);
v1::Statistic StatisticOf(const Series& series, double average_from);

// The 95% half-width of the mean, allowing for autocorrelation; nothing from too few samples.
std::optional<double> Uncertainty(const Series& series);

// The change of the mean from the first half to the second, or zero if fluctuations explain it.
// Among this many series, chance gives one of them a change about once in a hundred times.
double Drift(const Series& series, size_t among = 1);

}  // namespace cumulo
