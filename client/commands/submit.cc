#include "client/command.h"
#include "client/commands/shared.h"
#include "client/terminal/text.h"

namespace cumulo {
namespace {

class Submit : public Command {
 public:
  void Declare(Flags& flags) override {
    DeclareSubmitFlags(flags, options_);
    flags.Optional("--device", "DEVICE", device_, "The workers that may run it: auto, cpu or cuda");
    server_.Declare(flags);
    flags.Example("id=$(cumulo submit ahmed.yaml --label project=van)");
  }

  absl::Status Execute(const std::stop_token& stop) override {
    CUMULO_ASSIGN_OR_RETURN(options_.device, ReadDeviceKind(device_.value_or("auto")));
    CUMULO_ASSIGN_OR_RETURN(const Submission submission, Submission::Prepare(options_));
    CUMULO_ASSIGN_OR_RETURN(const Client client, server_.Connect(stop));
    CUMULO_ASSIGN_OR_RETURN(const v1::Job job, submission.Submit(client));
    if (job.summary().has_error()) Say("warning: " + job.summary().error().message());
    return Print(Printable(job.summary().id()) + "\n");
  }

 private:
  SubmitOptions options_;
  std::optional<std::string> device_;
  ServerFlag server_;
};

const bool added_submit =
    AddCommand("submit", "Queue a case and print its job's id", std::make_unique<Submit>());

}  // namespace
}  // namespace cumulo
