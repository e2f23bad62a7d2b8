#include "worker/output/results.h"

#include "common/case/case_file.h"
#include "worker/output/drift.h"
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
  for (const auto& row : sample.zones()) zones_.Add(sample.time(), row);
  for (const auto& row : sample.scalars()) scalars_.Add(sample.time(), row);
  for (const auto& row : sample.solids()) solids_.Add(sample.time(), row);
  if (sample.has_flow_control()) flow_control_.Add(sample.time(), sample.flow_control());
  if (sample.has_monitors()) monitors_.Add(sample.time(), sample.monitors());
  if (sample.monitors().has_pressure_residual()) {
    pressure_solve_.emplace().set_residual(sample.monitors().pressure_residual());
    pressure_solve_->set_iterations(sample.monitors().pressure_iterations());
  }
  pressure_level_.time.push_back(sample.time());
  pressure_level_.value.push_back(sample.pressure_level());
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
  status.Update(folder_.Write("boundaries.csv", boundaries_.csv()));
  if (!resolved_.zones().empty()) status.Update(folder_.Write("zones.csv", zones_.csv()));
  if (!scalar_names_.empty()) status.Update(folder_.Write("scalars.csv", scalars_.csv()));
  if (newest_.solids_size() > 0) status.Update(folder_.Write("solids.csv", solids_.csv()));
  if (resolved_.has_flow_control()) {
    status.Update(folder_.Write("flow_control.csv", flow_control_.csv()));
  }
  status.Update(folder_.Write("spectra.csv", SpectraCsv(loads_, Windowed())));
  status.Update(folder_.Wait());
  return status;
}

std::vector<std::string> Results::TakeFinishedFiles() { return folder_.TakeFinished(); }

v1::Statistic Results::PressureLevel(double from) const {
  if (pressure_level_.size() == 0) return {};
  v1::Statistic level = StatisticOf(pressure_level_, from);
  if (!level.has_mean()) level.set_mean(level.last());
  return level;
}

double Results::PressureLevelAt(double time) const {
  return pressure_level_.size() == 0 ? 0 : pressure_level_.At(time);
}

v1::Case Results::Windowed() const {
  v1::Case windowed = resolved_;
  windowed.mutable_time()->set_average_from(average_from_);
  return windowed;
}

void Results::Summarize(v1::Summary& summary) const {
  const double start = average_from_;
  const v1::Case windowed = Windowed();
  SummarizeLoads(loads_, windowed, summary);
  WarnOfDrift({loads_, boundaries_, probes_, monitors_, zones_, flow_control_, scalars_, solids_},
              windowed, summary);
  if (pressure_solve_) *summary.mutable_pressure_solve() = *pressure_solve_;
  for (const std::string& name : probes_.Names()) {
    probes_.Summarize(name, start, (*summary.mutable_probes())[name]);
  }
  for (const std::string& name : boundaries_.Names()) {
    boundaries_.Summarize(name, start, (*summary.mutable_boundaries())[name]);
  }
  for (const std::string& name : zones_.Names()) {
    zones_.Summarize(name, start, (*summary.mutable_zones())[name]);
  }
  for (const std::string& name : flow_control_.Names()) {
    flow_control_.Summarize(name, start, *summary.mutable_flow_control());
  }
  const auto mean_velocity = [&](int column, v1::Statistic* (v1::VectorStatistic::*component)()) {
    const Series series = monitors_.Column("", column);
    if (series.size() == 0) return;
    *(summary.mutable_mean_velocity()->*component)() = StatisticOf(series, start);
  };
  mean_velocity(v1::Monitors::kMeanVelocityXFieldNumber, &v1::VectorStatistic::mutable_x);
  mean_velocity(v1::Monitors::kMeanVelocityYFieldNumber, &v1::VectorStatistic::mutable_y);
  mean_velocity(v1::Monitors::kMeanVelocityZFieldNumber, &v1::VectorStatistic::mutable_z);

  for (const std::string& name : scalars_.Names()) {
    scalars_.Summarize(name, average_from_, (*summary.mutable_scalars())[name]);
  }
  for (const std::string& name : solids_.Names()) {
    solids_.Summarize(name, average_from_, *(*summary.mutable_bodies())[name].mutable_solid());
  }
}

}  // namespace cumulo
