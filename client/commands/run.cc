#include <filesystem>

#include "client/command.h"
#include "client/commands/shared.h"
#include "client/follow.h"
#include "client/local/private_service.h"
#include "client/outcome.h"
#include "client/result_folder.h"
#include "client/terminal/text.h"

namespace cumulo {
namespace {

// The job as the server would have it once it had given up on its only worker.
absl::StatusOr<v1::Job> Orphaned(const Client& client, const std::string& id,
                                 const absl::Status& cause) {
  CUMULO_ASSIGN_OR_RETURN(v1::Job job, client.Get(id));
  if (job.has_end_time()) return job;
  job.mutable_summary()->set_state(v1::Summary::FAILED);
  v1::Error& error = *job.mutable_summary()->mutable_error();
  error.set_code(v1::Error::WORKER_LOST);
  error.set_message(Printable(std::string(cause.message())));
  error.set_retryable(true);
  return job;
}

class Run : public Command {
 public:
  void Declare(Flags& flags) override {
    DeclareSubmitFlags(flags, options_);
    flags.Optional("-o,--output", "DIR", output_, "For the results (default: a new results/CASE)");
    hardware_.Declare(flags);
    server_.Declare(flags);
    flags.Switch("--json", json_, "Print the summary as JSON");
    flags.Example("cumulo run ahmed.yaml --set domain.cell_size=0.01 -o results/fine");
  }

  absl::Status Execute(const std::stop_token& stop) override {
    CUMULO_RETURN_IF_ERROR(CheckFlags());
    CUMULO_ASSIGN_OR_RETURN(const Submission submission, Submission::Prepare(options_));
    CUMULO_RETURN_IF_ERROR(CheckResultFolder(Folder()));
    return server_.named() ? RunOnNamedServer(submission, stop) : RunPrivately(submission, stop);
  }

 private:
  absl::Status CheckFlags() const {
    if (server_.named() && hardware_.given()) {
      return absl::InvalidArgumentError(
          *hardware_.given() + " cannot apply: the workers of the server at " + *server_.named() +
          " have their own; leave it out, or run here without --server and CUMULO_SERVER");
    }
    if (!server_.named() && (options_.priority || options_.request_id)) {
      return absl::InvalidArgumentError(
          std::string(options_.priority ? "--priority" : "--request-id") +
          " cannot apply: a private run has no other jobs; leave it out, or name a --server");
    }
    return absl::OkStatus();
  }

  std::filesystem::path Folder() const {
    if (output_) return *output_;
    return UnusedPath("results" / std::filesystem::path(options_.case_path).stem());
  }

  absl::Status RunOnNamedServer(const Submission& submission, const std::stop_token& stop) const {
    CUMULO_ASSIGN_OR_RETURN(const Client client, server_.Connect(stop));
    CUMULO_ASSIGN_OR_RETURN(const v1::Job queued, submission.Submit(client));
    Say("Submitted job " + queued.summary().id());
    CUMULO_ASSIGN_OR_RETURN(const v1::Job job, FollowOnNamedServer(client, queued.summary().id()));
    return Finish(submission, client, job);
  }

  absl::Status RunPrivately(const Submission& submission, const std::stop_token& stop) const {
    CUMULO_ASSIGN_OR_RETURN(const Hardware hardware, hardware_.Read());
    std::stop_source stop_or_exit;
    const std::stop_callback forward(stop, [&] { stop_or_exit.request_stop(); });
    CUMULO_ASSIGN_OR_RETURN(const auto service, PrivateService::Start(hardware, stop_or_exit));
    CUMULO_ASSIGN_OR_RETURN(const Client client, Client::Connect(service.address(), stop));
    CUMULO_ASSIGN_OR_RETURN(const v1::Job queued, submission.Submit(client));
    const std::string& id = queued.summary().id();
    absl::StatusOr<v1::Job> job = Follow(client.Until(stop_or_exit.get_token()), id);
    CUMULO_RETURN_IF_ERROR(service.ServerFailure());
    const absl::Status worker = service.WorkerFailure();
    if (!worker.ok()) job = Orphaned(client, id, worker);
    return job.ok() ? Finish(submission, client, *job) : job.status();
  }

  absl::Status Finish(const Submission& submission, const Client& client,
                      const v1::Job& job) const {
    const std::filesystem::path folder = Folder();
    absl::Status outcome = submission.Locate(OutcomeOf(job.summary()));
    const absl::Status fetched = FetchResults(client, job, folder);
    // The numbers are worth having even if the files could not be saved.
    if (json_ || outcome.ok()) outcome.Update(PrintJob(job, json_));
    if (fetched.ok() && !absl::IsInvalidArgument(outcome)) PointToResults(job, folder);
    outcome.Update(fetched);
    return outcome;
  }

  SubmitOptions options_;
  std::optional<std::string> output_;
  HardwareFlags hardware_;
  ServerFlag server_;
  bool json_ = false;
};

const bool added = AddCommand("run", "Run a case and save its results", std::make_unique<Run>());

}  // namespace
}  // namespace cumulo
