#include "client/command.h"
#include "client/commands/shared.h"
#include "client/follow.h"
#include "client/local/private_service.h"
#include "client/outcome.h"
#include "client/result_folder.h"
#include "client/terminal/check_report.h"
#include "client/terminal/text.h"

namespace cumulo {
namespace {

class Check : public Command {
 public:
  void Declare(Flags& flags) override {
    DeclareCaseFlags(flags, options_);
    flags.Optional("-o,--output", "DIR", output_, "For the picture (default: results/CASE-check)");
    place_.Declare(flags);
    flags.Switch("--json", json_, "Print the summary as JSON");
    flags.Example("cumulo check ahmed.yaml --set wind_tunnel=fine");
  }

  absl::Status Execute(const std::stop_token& stop) override {
    CUMULO_RETURN_IF_ERROR(place_.Apply(options_));
    CUMULO_ASSIGN_OR_RETURN(const Submission submission, Submission::Prepare(options_));
    CUMULO_RETURN_IF_ERROR(CheckFolder());
    return options_.is_private ? CheckPrivately(submission.AsCheck(), stop)
                               : CheckOnNamedServer(submission.AsCheck(), stop);
  }

 private:
  std::filesystem::path Folder() const {
    return output_.value_or("results/" + std::filesystem::path(options_.case_path).stem().string() +
                            "-check");
  }

  // Saving there would replace what may have taken a week.
  absl::Status CheckFolder() const {
    CUMULO_RETURN_IF_ERROR(CheckResultFolder(Folder()));
    if (!exists(Folder() / "monitors.csv")) return absl::OkStatus();
    return absl::InvalidArgumentError(Folder().string() +
                                      " holds a run's results; name another folder with -o");
  }

  absl::Status CheckPrivately(const Submission& check, const std::stop_token& stop) const {
    CUMULO_ASSIGN_OR_RETURN(const Hardware hardware, place_.hardware().Read());
    CUMULO_ASSIGN_OR_RETURN(const auto service, PrivateService::Start(stop));
    CUMULO_RETURN_IF_ERROR(service->AddWorker(hardware));
    CUMULO_ASSIGN_OR_RETURN(const v1::Job queued, check.Submit(service->client()));
    CUMULO_ASSIGN_OR_RETURN(const v1::Job job, service->Follow(queued.summary().id()));
    return Finish(check, service->client(), job);
  }

  absl::Status CheckOnNamedServer(const Submission& check, const std::stop_token& stop) const {
    CUMULO_ASSIGN_OR_RETURN(const Client client, place_.server().Connect(stop));
    CUMULO_ASSIGN_OR_RETURN(const v1::Job queued, check.Submit(client));
    const absl::StatusOr<v1::Job> job = Follow(client, queued.summary().id());
    absl::Status outcome = job.ok() ? Finish(check, client, *job) : job.status();
    Discard(client, queued.summary().id());
    return outcome;
  }

  absl::Status Finish(const Submission& check, const Client& client, const v1::Job& job) const {
    const absl::Status outcome = check.Locate(OutcomeOf(job.summary()));
    if (json_) CUMULO_RETURN_IF_ERROR(PrintJob(job, /*json=*/true));
    CUMULO_RETURN_IF_ERROR(outcome);
    if (!json_) CUMULO_RETURN_IF_ERROR(Print(DescribeCheck(job)));
    CUMULO_RETURN_IF_ERROR(FetchResults(client, job, Folder()));
    PointToResults(job, Folder());
    return absl::OkStatus();
  }

  SubmitOptions options_;
  std::optional<std::string> output_;
  PlaceFlags place_;
  bool json_ = false;
};

const bool added_check = AddCommand("check", "Build a case's grid, and tell what a run would take",
                                    std::make_unique<Check>());

}  // namespace
}  // namespace cumulo
