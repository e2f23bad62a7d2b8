#include "client/command.h"
#include "client/commands/shared.h"
#include "client/result_folder.h"
#include "client/terminal/text.h"
#include "common/service/result_name.h"

namespace cumulo {
namespace {

class Fetch : public Command {
 public:
  void Declare(Flags& flags) override {
    job_.Declare(flags);
    flags.Optional("-o,--output", "DIR", output_, "For the results (default: results/ID)");
    flags.Example("cumulo fetch $id -o results/van");
  }

  absl::Status Execute(const std::stop_token& stop) override {
    CUMULO_ASSIGN_OR_RETURN(const auto found, job_.Find(stop));
    const v1::Summary& summary = found.job.summary();
    const std::string folder = output_.value_or("results/" + summary.id());
    if (!output_) CUMULO_RETURN_IF_ERROR(CheckResultName(folder));
    CUMULO_RETURN_IF_ERROR(CheckResultFolder(folder));
    CUMULO_RETURN_IF_ERROR(FetchResults(found.client, found.job, folder));
    if (summary.state() != v1::Summary::SUCCEEDED) {
      Say("The job is " + v1::Summary::State_Name(summary.state()) + ": these results are partial");
    }
    PointToResults(found.job, folder);
    return absl::OkStatus();
  }

 private:
  JobFlags job_;
  std::optional<std::string> output_;
};

const bool added_fetch =
    AddCommand("fetch", "Download a job's results, also while it runs", std::make_unique<Fetch>());

}  // namespace
}  // namespace cumulo
