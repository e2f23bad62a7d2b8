#pragma once

#include <string>
#include <vector>

#include "client/sweep/plot.h"
#include "client/sweep/variation.h"
#include "cumulo/v1/summary.pb.h"

namespace cumulo {

// What a sweep has found so far. Only the numbers of jobs that succeeded are shown.
struct SweepResults {
  // The folder of a job's results, inside the sweep's.
  std::string FolderOf(size_t job) const;
  // The jobs that have not succeeded.
  int failures() const;

  // sweep.csv: a row for each job.
  std::string ToCsv() const;
  // The main quantities against the first variation.
  Plot ToPlot() const;
  // The same quantities, for the terminal.
  std::string ToTable() const;

  std::vector<Variation> variations;
  // In the order of Combine.
  std::vector<v1::Summary> jobs;
  int dimensions = 3;
};

}  // namespace cumulo
