#include "worker/solver/instruments/batch_means.h"

#include <absl/strings/str_format.h>

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>

#include "common/plan/plan.h"

namespace cumulo {
namespace {

constexpr double kHarmlessDrift = 0.005;

// Its 97.5% point.
double StudentT(int64_t degrees_of_freedom) {
  return quantile(boost::math::students_t(static_cast<double>(degrees_of_freedom)), 0.975);
}

}  // namespace

void BatchMeans::Add(int64_t batch, double total) {
  const double mean = total - sum;
  sum = total;
  squares += mean * mean;
  moment += static_cast<double>(batch) * mean;
}

double BatchMeans::Scatter(int64_t batches) const {
  return std::max(0., squares - sum * sum / static_cast<double>(batches));
}

double BatchMeans::Trend(int64_t batches) const {
  const auto n = static_cast<double>(batches);
  const double covariance = moment - (n - 1) / 2 * sum;
  return covariance * covariance / (n * (n * n - 1) / 12);
}

// The mean also has the samples after the last whole batch.
HalfWidth::HalfWidth(int64_t samples, int64_t batch_samples)
    : batches_(samples / batch_samples),
      factor_(StudentT(batches_ - 1) /
              std::sqrt(static_cast<double>(batches_ - 1) * samples / batch_samples)) {}

double HalfWidth::Of(const BatchMeans& means) const {
  return std::isnan(means.sum) ? NAN : factor_ * std::sqrt(means.Scatter(batches_));
}

void DriftTest::Add(const BatchMeans& means) {
  if (std::isnan(means.sum)) return;
  trend_ += means.Trend(batches_);
  scatter_ += means.Scatter(batches_);
  squares_ += means.squares;
  count_ += static_cast<double>(batches_);
}

void DriftTest::Warn(const std::string& subject, v1::Summary& summary) const {
  // The test for one slope, since all places may well swing together.
  const double student = StudentT(batches_ - 2);
  if (trend_ * static_cast<double>(batches_ - 2) <= student * student * (scatter_ - trend_)) return;
  // The halves of a straight line lie sqrt(3) times its rms apart.
  const double drift = std::sqrt(3 * trend_ / std::max(squares_, count_ * floor_ * floor_));
  if (drift <= kHarmlessDrift) return;
  *summary.add_warnings() = MakeWarning(
      "means_drift", absl::StrFormat("the mean %s changes by %.2g%% between the halves of the "
                                     "averaging window; raise time.end and time.average_from",
                                     subject, 100 * drift));
}

}  // namespace cumulo
