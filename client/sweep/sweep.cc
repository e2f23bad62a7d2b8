#include "client/sweep/sweep.h"

#include <absl/cleanup/cleanup.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/strip.h>
#include <absl/time/clock.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "client/follow.h"
#include "client/outcome.h"
#include "client/result_folder.h"
#include "client/retry.h"
#include "client/terminal/progress.h"
#include "common/case/faces.h"
#include "common/case/wording.h"
#include "common/plan/plan.h"
#include "common/service/files.h"
#include "common/service/sleep.h"

namespace cumulo {
namespace {

constexpr int kSweepIdDigits = 12;
constexpr absl::Duration kShortestWait = absl::Milliseconds(10);
constexpr absl::Duration kLongestWait = absl::Seconds(1);

// Refuses what would give jobs that do not differ.
absl::Status CheckVariation(const Variation& variation, const SubmitOptions& options) {
  for (const std::string& assignment : options.overrides) {
    if (!absl::StartsWith(assignment, variation.path + "=")) continue;
    return absl::InvalidArgumentError(variation.path + " has --set and --vary; leave one out");
  }
  absl::string_view name = variation.path;
  if (!absl::ConsumePrefix(&name, "parameters.")) return absl::OkStatus();
  // A case that is incomplete without the parameter does use it.
  const absl::StatusOr<CaseFile> file = CaseFile::Read(options.case_path, options.overrides);
  if (!file.ok() || file->spec().parameters().contains(std::string(name))) return absl::OkStatus();
  std::vector<std::string> known;
  for (const auto& parameter : file->spec().parameters()) known.push_back(parameter.first);
  std::ranges::sort(known);
  return absl::InvalidArgumentError(absl::StrCat(
      "--vary ", variation.path, ": the case has no such parameter; ",
      known.empty() ? "add it, and use it in a formula" : Suggestion(std::string(name), known)));
}

bool NeedsReference(const Submission& submission) {
  const v1::Reference& given = submission.spec().reference();
  return !submission.spec().bodies().empty() &&
         !(given.has_velocity() && given.has_length() && given.has_area());
}

// The force axes are left to each case, since they follow its wind.
void FillIn(const v1::Reference& first, v1::Reference& own) {
  if (first.has_velocity() && !own.has_velocity()) own.set_velocity(first.velocity());
  if (first.has_length() && !own.has_length()) own.set_length(first.length());
  if (first.has_area() && !own.has_area()) own.set_area(first.area());
}

bool SpeedsDiffer(const std::vector<Submission>& submissions) {
  std::optional<double> first;
  return std::ranges::any_of(submissions, [&](const Submission& submission) {
    if (submission.spec().reference().has_velocity()) return false;
    const absl::StatusOr<Plan> plan = MakePlan(submission.spec());
    const double speed = plan.ok() ? plan->drivers.inlet_speed.value_or(0) : 0;
    if (!first) first = speed;
    return std::abs(speed - *first) > 1e-3 * speed;
  });
}

}  // namespace

// The server of a sweep that is under way.
struct Sweep::Server {
  void Note(const std::string& text) { display.Note(text); }

  absl::StatusOr<v1::Job> Get(const std::string& id) {
    return GetPatiently(client, id, [this](const std::string& text) { Note(text); });
  }

  // Short sweeps are not held up, and long ones ask little of the server.
  absl::Status Wait() {
    const absl::Duration wait = std::clamp((absl::Now() - start) / 20, kShortestWait, kLongestWait);
    if (!Sleep(absl::ToChronoMilliseconds(wait), client.stop())) return absl::CancelledError();
    return tend();
  }

  absl::StatusOr<v1::Job> RunCheck(const Submission& submission) {
    CUMULO_ASSIGN_OR_RETURN(v1::Job job, submission.AsCheck().Submit(client, uploads));
    const std::string id = job.summary().id();
    const absl::Cleanup discard = [&] { Discard(client, id); };
    while (!job.has_end_time()) {
      CUMULO_RETURN_IF_ERROR(Wait());
      CUMULO_ASSIGN_OR_RETURN(job, Get(id));
      ShowWait(job);
    }
    return job;
  }

  void ShowWait(const v1::Job& job) {
    if (absl::Now() - start > kLongestWait) display.ShowWait(job);
  }

  const Client& client;
  absl::FunctionRef<absl::Status()> tend;
  Uploads uploads;
  ProgressDisplay display;
  absl::Time start = absl::Now();
};

absl::StatusOr<Sweep> Sweep::Prepare(const SubmitOptions& options,
                                     const std::vector<std::string>& flags) {
  Sweep sweep;
  sweep.request_id_ = options.request_id.value_or(RandomName(kSweepIdDigits));
  CUMULO_ASSIGN_OR_RETURN(sweep.results_.variations, ParseVariations(flags));
  for (const Variation& variation : sweep.results_.variations) {
    CUMULO_RETURN_IF_ERROR(CheckVariation(variation, options));
  }
  for (const Combination& values : Combine(sweep.results_.variations)) {
    CUMULO_RETURN_IF_ERROR(sweep.AddJob(options, values));
  }
  sweep.results_.dimensions = Dimensions(sweep.submissions_[0].spec());
  return sweep;
}

absl::Status Sweep::AddJob(SubmitOptions options, const Combination& values) {
  const std::vector<std::string> assignments = Assignments(results_.variations, values);
  options.overrides.insert(options.overrides.end(), assignments.begin(), assignments.end());
  options.request_id = absl::StrCat(request_id_, "/", submissions_.size() + 1);
  names_.push_back(absl::StrJoin(assignments, ", "));
  absl::StatusOr<Submission> submission = Submission::Prepare(options);
  if (!submission.ok()) {
    std::string message(submission.status().message());
    for (const Variation& variation : results_.variations) {
      absl::StrReplaceAll({{"--set " + variation.path, "--vary " + variation.path}}, &message);
    }
    return {submission.status().code(), message + " (with " + names_.back() + ")"};
  }
  auto& labels = *submission->request().mutable_labels();
  labels.insert({"sweep", request_id_});
  for (size_t i = 0; i < values.size(); ++i) {
    labels.insert({results_.variations[i].path, Excerpt(values[i])});
  }
  submissions_.push_back(*std::move(submission));
  return absl::OkStatus();
}

absl::Status Sweep::Run(const Client& client, const std::filesystem::path& folder,
                        absl::FunctionRef<absl::Status()> tend) {
  Server server{.client = client, .tend = tend, .uploads = {}, .display = {}};
  CUMULO_RETURN_IF_ERROR(ShareReference(server));
  CUMULO_RETURN_IF_ERROR(Submit(server));
  while (!unsaved_.empty()) {
    CUMULO_RETURN_IF_ERROR(server.Wait());
    CUMULO_RETURN_IF_ERROR(Collect(server, folder));
  }
  return absl::OkStatus();
}

absl::Status Sweep::ShareReference(Server& server) {
  if (std::ranges::none_of(submissions_, NeedsReference)) return absl::OkStatus();
  // A case that fails here will fail as a job too, and say why.
  for (const Submission& first : submissions_) {
    CUMULO_ASSIGN_OR_RETURN(const v1::Job check, server.RunCheck(first));
    if (check.summary().state() != v1::Summary::SUCCEEDED) continue;
    const v1::Reference& reference = check.summary().reference();
    if (reference.has_velocity() && SpeedsDiffer(submissions_)) {
      server.Note(absl::StrCat(
          "warning: the inlet speed varies, but all coefficients use the first job's, ",
          reference.velocity(), " m/s; for each job's own, give reference.velocity as a formula ",
          "of the varied parameter"));
    }
    for (Submission& submission : submissions_) {
      FillIn(reference, *submission.request().mutable_case_()->mutable_reference());
    }
    break;
  }
  return absl::OkStatus();
}

absl::Status Sweep::Submit(Server& server) {
  for (const Submission& submission : submissions_) {
    CUMULO_ASSIGN_OR_RETURN(const v1::Job job, submission.Submit(server.client, server.uploads));
    unsaved_.push_back(results_.jobs.size());
    results_.jobs.push_back(job.summary());
  }
  server.Note(absl::StrCat("Submitted ", submissions_.size(), " jobs"));
  return absl::OkStatus();
}

absl::Status Sweep::Collect(Server& server, const std::filesystem::path& folder) {
  const std::vector<size_t> before = std::exchange(unsaved_, {});
  double under_way = 0;
  std::optional<v1::Job> oldest;
  for (const size_t i : before) {
    CUMULO_ASSIGN_OR_RETURN(const v1::Job job, server.Get(results_.jobs[i].id()));
    results_.jobs[i] = job.summary();
    if (!job.has_end_time()) {
      unsaved_.push_back(i);
      under_way += FractionDone(job.progress());
      if (!oldest) oldest = job;
      continue;
    }
    const auto save = [&] {
      return FetchResults(server.client, job, folder / results_.FolderOf(i));
    };
    CUMULO_RETURN_IF_ERROR(
        Retry(server.client, save, [&](const auto& text) { server.Note(text); }));
    server.Note(Describe(i));
    for (const v1::Warning& warning : job.summary().warnings()) server.display.Warn(warning);
  }
  const int count = results_.jobs.size(), done = count - unsaved_.size();
  if (oldest && under_way == 0) server.ShowWait(*oldest);
  server.display.ShowCount(done, count, (done + under_way) / count);
  return unsaved_.size() < before.size() ? SaveOverview(folder) : absl::OkStatus();
}

absl::Status Sweep::SaveOverview(const std::filesystem::path& folder) const {
  CUMULO_ASSIGN_OR_RETURN(const std::string png, ToPng(results_.ToPlot()));
  return SaveFiles({{"sweep.csv", results_.ToCsv()}, {"sweep.png", png}}, folder);
}

std::string Sweep::Describe(size_t job) const {
  const v1::Summary& summary = results_.jobs[job];
  const absl::Status outcome = submissions_[job].Locate(OutcomeOf(summary));
  return absl::StrCat(results_.FolderOf(job), " (", names_[job], ") ",
                      v1::Summary::State_Name(summary.state()), summary.has_error() ? ": " : "",
                      summary.has_error() ? outcome.message() : "");
}

}  // namespace cumulo
