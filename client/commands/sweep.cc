#include "client/sweep/sweep.h"

#include <absl/strings/str_cat.h>

#include <iostream>

#include "client/command.h"
#include "client/commands/shared.h"
#include "client/local/hardware.h"
#include "client/local/private_service.h"
#include "client/result_folder.h"
#include "client/terminal/table.h"
#include "client/terminal/text.h"

namespace cumulo {
namespace {

class SweepCommand : public Command {
 public:
  void Declare(Flags& flags) override {
    DeclareSubmitFlags(flags, options_);
    flags.Repeated("--vary", "PATH=A,B,C", variations_,
                   "A setting and its values; several give every combination");
    flags.Optional("-o,--output", "DIR", output_, "For the results (default: a new results/CASE)");
    place_.Declare(flags);
    flags.Example("cumulo sweep ahmed.yaml --vary wind_tunnel=draft,standard,fine -o results/grid");
  }

  absl::Status Execute(const std::stop_token& stop) override {
    CUMULO_RETURN_IF_ERROR(place_.Apply(options_));
    CUMULO_ASSIGN_OR_RETURN(Sweep sweep, Sweep::Prepare(options_, variations_));
    folder_ = output_.value_or(NewResultFolder(options_.case_path));
    CUMULO_RETURN_IF_ERROR(CheckResultFolder(folder_));
    CUMULO_RETURN_IF_ERROR(options_.is_private ? RunPrivately(sweep, stop)
                                               : RunOnNamedServer(sweep, stop));
    return Finish(sweep.results());
  }

 private:
  absl::Status RunPrivately(Sweep& sweep, const std::stop_token& stop) const {
    CUMULO_ASSIGN_OR_RETURN(const Hardware asked, place_.hardware().Read());
    Machine machine{.cores = CountCores()};
    if (asked.device != "cpu") {
      CUMULO_ASSIGN_OR_RETURN(machine.gpus, CountGpus(stop));
    }
    CUMULO_ASSIGN_OR_RETURN(const auto service, PrivateService::Start(stop));
    for (const Hardware& share : ShareHardware(asked, std::nullopt, machine)) {
      CUMULO_RETURN_IF_ERROR(service->AddWorker(share));
    }
    absl::Status status =
        sweep.Run(service->client(), folder_, [&] { return service->ReplaceEndedWorkers(); });
    CUMULO_RETURN_IF_ERROR(service->ServerFailure());
    return status;
  }

  absl::Status RunOnNamedServer(Sweep& sweep, const std::stop_token& stop) const {
    CUMULO_ASSIGN_OR_RETURN(const Client client, place_.server().Connect(stop));
    absl::Status status = sweep.Run(client, folder_, absl::OkStatus);
    if (!status.ok() && !sweep.results().jobs.empty()) {
      Say("The jobs go on. To collect them, repeat the command with: --request-id " +
          ShellWord(sweep.request_id()));
    }
    return status;
  }

  absl::Status Finish(const SweepResults& results) const {
    CUMULO_RETURN_IF_ERROR(Print(results.ToTable()));
    Table files;
    files.Add({"  " + (folder_ / "sweep.png").string(), "the plot"});
    files.Add({"  " + (folder_ / "sweep.csv").string(), "a row for each job"});
    std::cerr << "\nResults:\n" + files.ToString();
    if (results.failures() == 0) return absl::OkStatus();
    return absl::AbortedError(
        absl::StrCat(results.failures(), " of ", results.jobs.size(), " jobs did not succeed"));
  }

  SubmitOptions options_;
  std::vector<std::string> variations_;
  std::optional<std::string> output_;
  PlaceFlags place_;
  std::filesystem::path folder_;
};

const bool added_sweep =
    AddCommand("sweep", "Run a case for each value of a setting, and plot them",
               std::make_unique<SweepCommand>());

}  // namespace
}  // namespace cumulo
