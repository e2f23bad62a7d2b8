#include "worker/solver/instruments/batch_means.h"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>

namespace cumulo {

double BatchMeans::StudentT(int64_t degrees_of_freedom) {
  return quantile(boost::math::students_t(static_cast<double>(degrees_of_freedom)), 0.975);
}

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

}  // namespace cumulo
