#pragma once

#include <cstdint>

namespace cumulo {

// The means of one quantity in equal stretches of time. Stretches that are much longer than its
// correlation time are independent, so their scatter tells how well their mean is known.
struct BatchMeans {
  // With fewer, the scatter says next to nothing.
  static constexpr int kFewest = 4;

  // The 97.5% point of Student's t.
  static double StudentT(int64_t degrees_of_freedom);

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

}  // namespace cumulo
