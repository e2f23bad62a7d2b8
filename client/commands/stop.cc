// `pause` and `cancel`, which both return once the job has left its worker.

#include "client/command.h"
#include "client/commands/shared.h"
#include "client/follow.h"
#include "client/terminal/report.h"
#include "client/terminal/text.h"

namespace cumulo {
namespace {

class Stop : public Command {
 public:
  using Method = absl::StatusOr<v1::Job> (Client::*)(const std::string& id) const;

  Stop(Method method, std::string example) : method_(method), example_(std::move(example)) {}

  void Declare(Flags& flags) override {
    job_.Declare(flags);
    flags.Example(example_);
  }

  absl::Status Execute(const std::stop_token& stop) override {
    CUMULO_ASSIGN_OR_RETURN(const auto found, job_.Find(stop));
    CUMULO_ASSIGN_OR_RETURN(v1::Job job, (found.client.*method_)(found.job.summary().id()));
    CUMULO_ASSIGN_OR_RETURN(job, AwaitStop(found.client, std::move(job)));
    Say(DescribeState(job));
    return absl::OkStatus();
  }

 private:
  Method method_;
  std::string example_;
  JobFlags job_;
};

const bool added_stop = AddCommand("cancel", "End a job, and keep its results so far",
                                   std::make_unique<Stop>(&Client::Cancel, "cumulo cancel $id")) &&
                        AddCommand("pause", "Set a job aside, with a checkpoint",
                                   std::make_unique<Stop>(&Client::Pause, "cumulo pause $id"));

}  // namespace
}  // namespace cumulo
