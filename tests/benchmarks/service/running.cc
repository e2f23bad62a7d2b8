// The server with a worker.

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <thread>

#include "tests/benchmarks/service/rig.h"

namespace cumulo {
namespace {

absl::Status RunSmallJob(Jobs& jobs, int cells_across) {
  CUMULO_ASSIGN_OR_RETURN(const std::string id, Submit(jobs, SphereJob(cells_across, 0.1)));
  return AwaitEnd(jobs, id, v1::Summary::SUCCEEDED).status();
}

// The end time of a job that takes about `settings.seconds`. A longer job would sample less often,
// and so send its watchers less.
absl::StatusOr<double> CalibrateEndTime(const Rig& rig, const Settings& settings) {
  Jobs jobs(rig.Connect());
  CUMULO_ASSIGN_OR_RETURN(const std::string id,
                          Submit(jobs, SphereJob(settings.cells_across, 1e4)));
  CUMULO_RETURN_IF_ERROR(AwaitFirstStep(jobs, id));
  std::this_thread::sleep_for(std::chrono::seconds(settings.seconds));
  CUMULO_RETURN_IF_ERROR(Cancel(jobs, id));
  CUMULO_ASSIGN_OR_RETURN(const v1::Summary summary, AwaitEnd(jobs, id, v1::Summary::CANCELLED));
  return summary.time();
}

// The solver's speed on a job. Of any watchers, one never reads.
absl::StatusOr<double> MlupsWith(int watchers, const v1::SubmitJobRequest& job, const Rig& rig) {
  Jobs jobs(rig.Connect());
  CUMULO_ASSIGN_OR_RETURN(const std::string id, Submit(jobs, job));
  BoundedContext stalled_context;
  v1::WatchJobRequest request;
  request.set_id(id);
  Jobs stalled(rig.Connect());
  const auto unread = watchers > 0 ? stalled.WatchJob(&stalled_context, request) : nullptr;
  CUMULO_RETURN_IF_ERROR(InParallel(std::max(watchers - 1, 0), [&](int) {
    Jobs own(rig.Connect());
    return AwaitEnd(own, id, v1::Summary::SUCCEEDED).status();
  }));
  CUMULO_ASSIGN_OR_RETURN(const v1::Summary summary, AwaitEnd(jobs, id, v1::Summary::SUCCEEDED));
  return summary.mlups();
}

}  // namespace

absl::Status MeasureFirstStep(const Settings& settings) {
  CUMULO_ASSIGN_OR_RETURN(Rig rig, Rig::Start(settings));
  CUMULO_RETURN_IF_ERROR(rig.AddWorker(settings));
  Jobs jobs(rig.Connect());
  CUMULO_RETURN_IF_ERROR(RunSmallJob(jobs, 16));
  const v1::SubmitJobRequest request = SphereJob(16, 0.1);
  std::vector<double> times;
  for (const Stopwatch total; total.seconds() < settings.seconds;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));  // The worker falls idle.
    const Stopwatch watch;
    CUMULO_ASSIGN_OR_RETURN(const std::string id, Submit(jobs, request));
    CUMULO_RETURN_IF_ERROR(AwaitFirstStep(jobs, id));
    times.push_back(watch.seconds());
    CUMULO_RETURN_IF_ERROR(AwaitEnd(jobs, id, v1::Summary::SUCCEEDED).status());
  }
  PrintTimes("submit to news of the first step", times);
  return absl::OkStatus();
}

absl::Status MeasureWatchers(const Settings& settings) {
  CUMULO_ASSIGN_OR_RETURN(Rig rig, Rig::Start(settings));
  CUMULO_RETURN_IF_ERROR(rig.AddWorker(settings));
  CUMULO_ASSIGN_OR_RETURN(const double end_time, CalibrateEndTime(rig, settings));
  const v1::SubmitJobRequest job = SphereJob(settings.cells_across, end_time);
  std::vector<double> alone, watched;
  // In turns, so that a drift in the machine's speed touches both.
  for (int round = 0; round < 3; ++round) {
    CUMULO_ASSIGN_OR_RETURN(alone.emplace_back(), MlupsWith(0, job, rig));
    CUMULO_ASSIGN_OR_RETURN(watched.emplace_back(), MlupsWith(settings.watchers, job, rig));
  }
  const double usual = Quantile(alone, 0.5);
  Print("solver with one watcher", usual, "MLUPS");
  Print("spread of that", 100 * (Quantile(alone, 1) - Quantile(alone, 0)) / usual, "%");
  Print(absl::StrCat("slowdown with ", settings.watchers, " watchers, one stalled"),
        100 * (1 - Quantile(watched, 0.5) / usual), "%");
  return absl::OkStatus();
}

absl::Status MeasureMemory(const Settings& settings) {
  CUMULO_ASSIGN_OR_RETURN(Rig rig, Rig::Start(settings));
  CUMULO_RETURN_IF_ERROR(rig.AddWorker(settings));
  Jobs jobs(rig.Connect());
  for (int done = 1; done <= settings.run_jobs; ++done) {
    CUMULO_RETURN_IF_ERROR(RunSmallJob(jobs, 12 + 4 * (done % 5)));
    if (done % (settings.run_jobs / 5) != 0) continue;
    Print(absl::StrCat("server after ", done, " jobs"), Megabytes(rig.server(), "VmRSS"), "MB");
    Print(absl::StrCat("worker after ", done, " jobs"), Megabytes(rig.worker(), "VmRSS"), "MB");
  }
  return absl::OkStatus();
}

}  // namespace cumulo
