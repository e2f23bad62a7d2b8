#include <filesystem>

#include "client/command.h"
#include "client/commands/shared.h"
#include "client/local/private_service.h"
#include "client/local/run_state.h"
#include "client/outcome.h"
#include "client/result_folder.h"
#include "client/terminal/text.h"

namespace cumulo {
namespace {

// Whether a job that has ended could get further.
bool CanGoOn(const v1::Job& job) {
  const v1::Error& error = job.summary().error();
  return job.has_checkpoint() && job.summary().has_error() &&
         error.code() != v1::Error::INVALID_CASE && error.code() != v1::Error::DIVERGED;
}

class Run : public Command {
 public:
  void Declare(Flags& flags) override {
    DeclareSubmitFlags(flags, options_);
    flags.Optional("-o,--output", "DIR", output_, "For the results (default: a new results/CASE)");
    flags.Switch("--resume", resume_, "Continue the private run that was interrupted in DIR");
    place_.Declare(flags);
    flags.Switch("--json", json_, "Print the summary as JSON");
    flags.Example("cumulo run ahmed.yaml --set wind_tunnel=fine -o results/fine");
  }

  absl::Status Execute(const std::stop_token& stop) override {
    CUMULO_RETURN_IF_ERROR(place_.Apply(options_));
    CUMULO_RETURN_IF_ERROR(CheckResumeFlag());
    CUMULO_ASSIGN_OR_RETURN(submission_, Submission::Prepare(options_));
    CUMULO_RETURN_IF_ERROR(CheckResultFolder(Folder()));
    return options_.is_private ? RunPrivately(stop) : RunOnNamedServer(stop);
  }

 private:
  absl::Status CheckResumeFlag() const {
    if (resume_ && !options_.is_private) {
      return absl::InvalidArgumentError(
          "--resume is for a private run, without --server and CUMULO_SERVER; on a server, use "
          "`cumulo resume ID`");
    }
    if (resume_ && !output_) {
      return absl::InvalidArgumentError("--resume needs the interrupted run's folder: add -o DIR");
    }
    return absl::OkStatus();
  }

  std::filesystem::path Folder() const {
    return output_ ? std::filesystem::path(*output_) : NewResultFolder(options_.case_path);
  }

  absl::Status RunOnNamedServer(const std::stop_token& stop) {
    CUMULO_ASSIGN_OR_RETURN(const Client client, place_.server().Connect(stop));
    CUMULO_ASSIGN_OR_RETURN(const v1::Job queued, submission_->Submit(client));
    Say("Submitted job " + queued.summary().id());
    CUMULO_ASSIGN_OR_RETURN(const v1::Job job, FollowOnNamedServer(client, queued.summary().id()));
    return Finish(client, job);
  }

  absl::Status RunPrivately(const std::stop_token& stop) {
    output_ = Folder();
    CUMULO_ASSIGN_OR_RETURN(const RunState state,
                            resume_ ? RunState::Open(Folder()) : RunState::Create(Folder()));
    keep_state_ = resume_;
    absl::Status outcome = RunWithState(state, stop);
    if (!keep_state_) {
      state.Remove();
    } else if (!absl::IsInvalidArgument(outcome)) {
      Say("To continue, repeat the command with: -o " + ShellWord(*output_) + " --resume");
    }
    return outcome;
  }

  absl::Status RunWithState(const RunState& state, const std::stop_token& stop) {
    CUMULO_ASSIGN_OR_RETURN(const Hardware hardware, place_.hardware().Read());
    if (resume_) CUMULO_RETURN_IF_ERROR(PrivateService::Recover(stop, state.path()));
    CUMULO_ASSIGN_OR_RETURN(const auto service, PrivateService::Start(stop, state.path()));
    CUMULO_ASSIGN_OR_RETURN(const std::string id, Queue(service->client()));
    CUMULO_RETURN_IF_ERROR(service->AddWorker(hardware));
    keep_state_ = true;
    const absl::StatusOr<v1::Job> job = service->Follow(id);
    if (!job.ok() && stop.stop_requested()) {
      Say("Stopping at a checkpoint. Ctrl-C again does not wait for it");
      const absl::StatusOr<v1::Job> paused = service->Pause(id);
      if (paused.ok()) Say("Stopped at step " + FormatCount(paused->checkpoint().step()));
    }
    CUMULO_RETURN_IF_ERROR(job.status());
    absl::Status outcome = Finish(service->client(), *job);
    // Results that could not be saved are still with the server.
    keep_state_ = CanGoOn(*job) || (!saved_ && job->summary().state() == v1::Summary::SUCCEEDED);
    return outcome;
  }

  // Queues the interrupted job again, or else a new one. Returns its id.
  absl::StatusOr<std::string> Queue(const Client& client) {
    CUMULO_ASSIGN_OR_RETURN(const v1::ListJobsResponse earlier, client.List({}));
    CUMULO_ASSIGN_OR_RETURN(
        const v1::Job job, earlier.jobs().empty() ? submission_->Submit(client)
                                                  : Resume(client, earlier.jobs(0).summary().id()));
    return job.summary().id();
  }

  absl::StatusOr<v1::Job> Resume(const Client& client, const std::string& id) {
    CUMULO_ASSIGN_OR_RETURN(v1::Job job, client.Get(id));
    CUMULO_ASSIGN_OR_RETURN(const v1::Case spec, submission_->Fingerprint());
    CUMULO_RETURN_IF_ERROR(submission_->Locate(CheckResumable(job.case_(), spec)));
    v1::ResumeJobRequest request;
    request.set_id(id);
    request.set_wall_time_limit(options_.wall_time.value_or(0));
    if (spec.time().end() > job.case_().time().end()) request.set_end_time(spec.time().end());
    if (job.summary().state() == v1::Summary::SUCCEEDED && !request.has_end_time()) return job;
    Say("Resuming from step " + FormatCount(job.checkpoint().step()));
    return client.Resume(request);
  }

  absl::Status Finish(const Client& client, const v1::Job& job) {
    const std::filesystem::path folder = Folder();
    absl::Status outcome = submission_->Locate(OutcomeOf(job.summary()));
    const absl::Status fetched = FetchResults(client, job, folder);
    saved_ = fetched.ok();
    // The numbers are worth having even if the files could not be saved.
    if (json_ || outcome.ok()) outcome.Update(PrintJob(job, json_));
    if (saved_ && !absl::IsInvalidArgument(outcome)) PointToResults(job, folder);
    outcome.Update(fetched);
    return outcome;
  }

  SubmitOptions options_;
  std::optional<std::string> output_;
  PlaceFlags place_;
  bool resume_ = false, json_ = false;
  std::optional<Submission> submission_;
  bool saved_ = false, keep_state_ = false;
};

const bool added_run =
    AddCommand("run", "Run a case and save its results", std::make_unique<Run>());

}  // namespace
}  // namespace cumulo
