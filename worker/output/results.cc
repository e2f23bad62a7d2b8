#include "worker/output/results.h"

#include "common/case/case_file.h"
#include "worker/output/flow_picture.h"
#include "worker/output/loads.h"

namespace cumulo {

Results::Results(v1::Case resolved, std::filesystem::path folder)
    : resolved_(std::move(resolved)), folder_(std::move(folder)) {}

Results::~Results() = default;

const v1::Sample& Results::Record(v1::Sample sample) {
  CompleteLoads(resolved_, sample);
  for (const auto& row : sample.bodies()) loads_.Add(sample.time(), row);
  for (const auto& row : sample.probes()) probes_.Add(sample.time(), row);
  for (const auto& row : sample.boundaries()) boundaries_.Add(sample.time(), row);
  if (sample.has_monitors()) monitors_.Add(sample.time(), sample.monitors());
  newest_ = std::move(sample);
  return newest_;
}

absl::Status Results::DrawFlow(const Field& slice) {
  CUMULO_ASSIGN_OR_RETURN(const std::string png, FlowPicture(slice, resolved_.name()));
  return folder_.Write("flow.png", png);
}

absl::Status Results::Flush() {
  // One file's failure is no reason to lose the others.
  absl::Status status = folder_.Write("case.resolved.yaml", CaseToYaml(resolved_));
  status.Update(folder_.Write("forces.csv", loads_.csv()));
  status.Update(folder_.Write("probes.csv", probes_.csv()));
  status.Update(folder_.Write("monitors.csv", monitors_.csv()));
  status.Update(folder_.Wait());
  return status;
}

std::vector<std::string> Results::TakeFinishedFiles() { return folder_.TakeFinished(); }

void Results::Summarize(v1::Summary& summary) const {
  const double start = average_from_;
  v1::Case windowed = resolved_;
  windowed.mutable_time()->set_average_from(start);
  SummarizeLoads(loads_, windowed, summary);
  for (const std::string& name : probes_.Names()) {
    probes_.Summarize(name, start, (*summary.mutable_probes())[name]);
  }
  for (const std::string& name : boundaries_.Names()) {
    boundaries_.Summarize(name, start, (*summary.mutable_boundaries())[name]);
  }
  const auto mean_velocity = [&](int column, v1::Statistic* (v1::VectorStatistic::*component)()) {
    const Series series = monitors_.Column("", column);
    if (series.size() == 0) return;
    *(summary.mutable_mean_velocity()->*component)() = StatisticOf(series, start);
  };
  mean_velocity(v1::Monitors::kMeanVelocityXFieldNumber, &v1::VectorStatistic::mutable_x);
  mean_velocity(v1::Monitors::kMeanVelocityYFieldNumber, &v1::VectorStatistic::mutable_y);
  mean_velocity(v1::Monitors::kMeanVelocityZFieldNumber, &v1::VectorStatistic::mutable_z);
}

}  // namespace cumulo
