#include "client/command.h"
#include "client/commands/shared.h"
#include "client/outcome.h"
#include "client/terminal/report.h"
#include "client/terminal/text.h"

namespace cumulo {
namespace {

class Watch : public Command {
 public:
  void Declare(Flags& flags) override {
    job_.Declare(flags);
    flags.Switch("--json", json_, "Print the summary as JSON");
    flags.Example("cumulo watch $id && cumulo fetch $id -o results/van");
  }

  absl::Status Execute(const std::stop_token& stop) override {
    CUMULO_ASSIGN_OR_RETURN(const auto found, job_.Find(stop));
    const v1::Summary& summary = found.job.summary();
    Say(DescribeState(found.job));
    CUMULO_ASSIGN_OR_RETURN(const v1::Job job, FollowOnNamedServer(found.client, summary.id()));
    absl::Status outcome = OutcomeOf(job.summary());
    if (json_ || outcome.ok()) outcome.Update(PrintJob(job, json_));
    return outcome;
  }

 private:
  JobFlags job_;
  bool json_ = false;
};

const bool added_watch =
    AddCommand("watch", "Follow a job until it ends", std::make_unique<Watch>());

}  // namespace
}  // namespace cumulo
