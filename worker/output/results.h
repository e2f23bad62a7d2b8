#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "common/case/scalars.h"
#include "common/status.h"
#include "cumulo/v1/case.pb.h"
#include "cumulo/v1/sample.pb.h"
#include "cumulo/v1/summary.pb.h"
#include "worker/output/field.h"
#include "worker/output/history.h"
#include "worker/output/result_folder.h"

namespace cumulo {

// A run's history, and the result files made from it. For use by one thread at a time.
class Results {
 public:
  // `resolved` has every default filled in.
  Results(v1::Case resolved, std::filesystem::path folder);
  ~Results();

  // Adds `total` and the coefficients to a sample of forces, and records it. Times must rise. The
  // result is valid until the next call.
  const v1::Sample& Record(v1::Sample sample);

  ResultFolder& folder() { return folder_; }

  // What is added to the pressure of the lattice's density, in Pa: its statistic from a time on,
  // and its value at a time, between the samples.
  v1::Statistic PressureLevel(double from) const;
  double PressureLevelAt(double time) const;

  // Moves the start of the averaging window.
  void AverageFrom(double time) { average_from_ = time; }

  // Draws flow.png from a slice: a field that is one cell thick along one axis.
  absl::Status DrawFlow(const Field& slice);

  // Writes case.resolved.yaml and the CSV files as they stand, and waits for the other files.
  absl::Status Flush();

  // The files finished since the last call, relative to the folder, each after the files that it
  // refers to. A file is replaced by renaming, never changed in place.
  std::vector<std::string> TakeFinishedFiles();

  // Fills in the statistics, Strouhal numbers and their warnings, and leaves the rest alone.
  void Summarize(v1::Summary& summary) const;

 private:
  // The case, with the averaging window as it now is.
  v1::Case Windowed() const;

  v1::Case resolved_;
  double average_from_ = resolved_.time().average_from();
  ResultFolder folder_;
  v1::Sample newest_;
  Series pressure_level_;
  std::optional<v1::PressureSolve> pressure_solve_;
  std::vector<std::string> scalar_names_ = ScalarNames(resolved_);
  History loads_{*v1::BodySample::descriptor(), "body", scalar_names_,
                 resolved_.has_rotating_frame() ? v1::BodySample::kPowerFieldNumber
                                                : v1::BodySample::kYawCoefficientFieldNumber};
  History probes_{*v1::ProbeSample::descriptor(), "probe", scalar_names_};
  History boundaries_{*v1::BoundarySample::descriptor(), "boundary", scalar_names_};
  History zones_{*v1::ZoneSample::descriptor(), "zone", scalar_names_};
  History scalars_{*v1::ScalarSample::descriptor(), "scalar"};
  History solids_{*v1::SolidSample::descriptor(), "body"};
  History flow_control_{*v1::FlowControlSample::descriptor()};
  History monitors_{*v1::Monitors::descriptor()};
};

}  // namespace cumulo
