#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "common/status.h"
#include "cumulo/v1/case.pb.h"
#include "cumulo/v1/sample.pb.h"
#include "cumulo/v1/summary.pb.h"
#include "worker/output/field.h"

namespace cumulo {

// A run's history, and the result files made from it.
class Results {
 public:
  // `resolved` has every default filled in.
  Results(v1::Case resolved, std::filesystem::path folder);
  ~Results();

  // Adds `total` and the coefficients to a sample of forces, and records it.
  const v1::Sample& Record(v1::Sample sample);

  // Adds a field to fields.pvd. It is written on another thread; the call waits only for the
  // field before it.
  absl::Status AddField(Field field);

  // Draws flow.png from a slice: a field that is one cell thick along one axis.
  absl::Status DrawFlow(const Field& slice);

  // Writes case.resolved.yaml and the CSV files as they stand, and waits for the fields.
  absl::Status Flush();

  // The files finished since the last call, relative to the folder, each after the files that it
  // refers to. A file is replaced by renaming, never changed in place.
  std::vector<std::string> TakeFinishedFiles();

  // Fills in the statistics, Strouhal numbers and their warnings, and leaves the rest alone.
  void Summarize(v1::Summary& summary) const;
};

}  // namespace cumulo
