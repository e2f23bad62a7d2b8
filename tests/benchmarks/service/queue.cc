// The server alone.

#include <absl/strings/str_cat.h>

#include <atomic>

#include "tests/benchmarks/service/rig.h"

namespace cumulo {
namespace {

absl::Status MeasureSubmitsOf(int clients, const Settings& settings) {
  CUMULO_ASSIGN_OR_RETURN(const Rig rig, Rig::Start(settings));
  std::atomic<int> count = 0;
  const Stopwatch watch;
  CUMULO_RETURN_IF_ERROR(InParallel(clients, [&](int) {
    Jobs jobs(rig.Connect());
    v1::SubmitJobRequest request = SphereJob(16, 1);
    while (watch.seconds() < settings.seconds) {
      request.set_request_id(absl::StrCat(++count));
      CUMULO_RETURN_IF_ERROR(Submit(jobs, request).status());
    }
    return absl::OkStatus();
  }));
  Print(absl::StrCat("durable submits, ", clients, " at a time"), count / watch.seconds(),
        "a second");
  return absl::OkStatus();
}

// Each job has a label that all share, and one of its own. One in ten stays queued.
absl::Status Store(const Rig& rig, const Settings& settings) {
  std::atomic<int> next = 0;
  return InParallel(settings.clients, [&](int) {
    Jobs jobs(rig.Connect());
    v1::SubmitJobRequest request = SphereJob(16, 1);
    (*request.mutable_labels())["project"] = "wing";
    for (int number = next++; number < settings.stored_jobs; number = next++) {
      (*request.mutable_labels())["serial"] = absl::StrCat(number);
      CUMULO_ASSIGN_OR_RETURN(const std::string id, Submit(jobs, request));
      if (number % 10 != 0) CUMULO_RETURN_IF_ERROR(Cancel(jobs, id));
    }
    return absl::OkStatus();
  });
}

absl::Status TimeList(Jobs& jobs, const std::string& name, const v1::ListJobsRequest& request) {
  std::vector<double> times;
  for (int i = 0; i < 21; ++i) {
    const Stopwatch watch;
    CUMULO_RETURN_IF_ERROR(Call(jobs, &Jobs::ListJobs, request).status());
    times.push_back(watch.seconds());
  }
  PrintTimes(name, times);
  return absl::OkStatus();
}

}  // namespace

absl::Status MeasureSubmits(const Settings& settings) {
  CUMULO_RETURN_IF_ERROR(MeasureSubmitsOf(1, settings));
  return MeasureSubmitsOf(settings.clients, settings);
}

absl::Status MeasureList(const Settings& settings) {
  // Not waiting for the disk shortens the filling, and makes no difference to a read.
  CUMULO_ASSIGN_OR_RETURN(const Rig rig, Rig::Start(settings, {"--scratch-data"}));
  CUMULO_RETURN_IF_ERROR(Store(rig, settings));
  Print("jobs stored", settings.stored_jobs, "");
  Jobs jobs(rig.Connect());
  v1::ListJobsRequest by_state, by_name, by_labels;
  by_state.set_state(v1::Summary::FAILED);
  by_name.set_name("absent");
  by_labels.mutable_labels()->insert({{"project", "wing"}, {"serial", "0"}});
  CUMULO_RETURN_IF_ERROR(TimeList(jobs, "list the newest", {}));
  CUMULO_RETURN_IF_ERROR(TimeList(jobs, "list a state that no job has", by_state));
  CUMULO_RETURN_IF_ERROR(TimeList(jobs, "list a name that no job has", by_name));
  return TimeList(jobs, "list the oldest job by two labels", by_labels);
}

}  // namespace cumulo
