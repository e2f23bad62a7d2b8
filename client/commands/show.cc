#include "client/command.h"
#include "client/commands/shared.h"
#include "client/terminal/text.h"

namespace cumulo {
namespace {

class Show : public Command {
 public:
  void Declare(Flags& flags) override {
    job_.Declare(flags);
    flags.Switch("--json", json_, "Print the summary as JSON");
    flags.Example("cumulo show $id --json");
  }

  absl::Status Execute(const std::stop_token& stop) override {
    CUMULO_ASSIGN_OR_RETURN(const auto found, job_.Find(stop));
    for (const v1::Warning& warning : found.job.summary().warnings()) {
      Say("warning: " + warning.message());
    }
    return PrintJob(found.job, json_);
  }

 private:
  JobFlags job_;
  bool json_ = false;
};

const bool added_show =
    AddCommand("show", "Print a job's state and results", std::make_unique<Show>());

}  // namespace
}  // namespace cumulo
