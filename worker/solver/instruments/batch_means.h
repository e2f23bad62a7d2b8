#pragma once

#include <cstdint>
#include <string>

#include "cumulo/v1/summary.pb.h"

namespace cumulo {

// The means of one quantity in equal stretches of time. Stretches that are much longer than its
// correlation time are independent, so their scatter tells how well their mean is known.
struct BatchMeans {
  // In a window. More would be shorter, and so less independent.
  static constexpr int kUsual = 10;
  // With fewer, the scatter says next to nothing.
  static constexpr int kFewest = 4;

  // Ends batch number `batch`, from 0. `total` is the sum of all batches' means, with this one.
  void Add(int64_t batch, double total);

  // The sum of the squares of the batches' distances from their mean.
  double Scatter(int64_t batches) const;
  // The part of that which a straight line in time explains.
  double Trend(int64_t batches) const;

  double sum = 0;
  double squares = 0;
  // Of each mean times its batch's number.
  double moment = 0;
};

// The 95% half-width of a mean of `samples`, which make at least BatchMeans::kFewest batches.
class HalfWidth {
 public:
  HalfWidth(int64_t samples, int64_t batch_samples);

  double Of(const BatchMeans& means) const;

 private:
  int64_t batches_;
  double factor_;
};

// Whether the components of a vector at many places, taken together, still drift.
class DriftTest {
 public:
  // There are at least BatchMeans::kFewest batches. Means whose rms is under `floor` are judged
  // against that.
  explicit DriftTest(int64_t batches, double floor = 0) : batches_(batches), floor_(floor) {}

  void Add(const BatchMeans& means);
  // `subject` is what the means are of.
  void Warn(const std::string& subject, v1::Summary& summary) const;

 private:
  int64_t batches_;
  double floor_;
  // Sums over the components.
  double trend_ = 0, scatter_ = 0, squares_ = 0, count_ = 0;
};

}  // namespace cumulo
