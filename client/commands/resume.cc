#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include <utility>

#include "client/command.h"
#include "client/commands/shared.h"
#include "client/terminal/report.h"
#include "client/terminal/text.h"

namespace cumulo {
namespace {

class Resume : public Command {
 public:
  void Declare(Flags& flags) override {
    job_.Declare(flags);
    flags.Optional("--end", "SECONDS", end_, "A later time.end, which extends the job");
    flags.Optional("--set", "time.end=SECONDS", assignment_, "The same as --end");
    flags.Duration("--wall-time", wall_time_, "A new limit on its time on workers");
    flags.Example("cumulo resume $id --end 20 && cumulo watch $id");
  }

  absl::Status Execute(const std::stop_token& stop) override {
    v1::ResumeJobRequest request;
    CUMULO_RETURN_IF_ERROR(ReadEnd(request));
    if (wall_time_) request.set_wall_time_limit(*wall_time_);
    CUMULO_ASSIGN_OR_RETURN(const auto found, job_.Find(stop));
    request.set_id(found.job.summary().id());
    CUMULO_ASSIGN_OR_RETURN(const v1::Job job, found.client.Resume(request));
    Say(DescribeState(job));
    return absl::OkStatus();
  }

 private:
  absl::Status ReadEnd(v1::ResumeJobRequest& request) {
    if (assignment_) {
      const std::pair<std::string, std::string> sides =
          absl::StrSplit(*assignment_, absl::MaxSplits('=', 1));
      if (end_) return absl::InvalidArgumentError("--end and --set are the same; leave one out");
      if (absl::StripAsciiWhitespace(sides.first) != "time.end") {
        return absl::InvalidArgumentError(
            "--set " + sides.first +
            ": only time.end can change; for the rest, submit a case with initial.from");
      }
      end_ = sides.second;
    }
    if (!end_) return absl::OkStatus();
    request.set_end_time(AsNumber(*end_).value_or(0));
    if (request.end_time() > 0) return absl::OkStatus();
    return absl::InvalidArgumentError("the end '" + *end_ + "' is no time in s, such as 2.5");
  }

  JobFlags job_;
  std::optional<std::string> end_, assignment_;
  std::optional<double> wall_time_;
};

const bool added_resume = AddCommand("resume", "Continue a stopped job, or extend a finished one",
                                     std::make_unique<Resume>());

}  // namespace
}  // namespace cumulo
