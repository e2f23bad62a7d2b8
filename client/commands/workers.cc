#include "client/command.h"
#include "client/commands/shared.h"
#include "client/terminal/report.h"
#include "client/terminal/text.h"

namespace cumulo {
namespace {

class Workers : public Command {
 public:
  void Declare(Flags& flags) override {
    server_.Declare(flags);
    flags.Switch("--json", json_, "Print an array of workers as JSON");
    flags.Example("cumulo workers");
  }

  absl::Status Execute(const std::stop_token& stop) override {
    CUMULO_ASSIGN_OR_RETURN(const Client client, server_.Connect(stop));
    CUMULO_ASSIGN_OR_RETURN(const v1::ListWorkersResponse listed, client.Workers());
    if (listed.workers().empty()) Say("No worker is connected; start one with cumulo-worker");
    if (!json_) return Print(DescribeWorkers(listed));
    std::vector<const google::protobuf::Message*> workers;
    for (const v1::WorkerStatus& worker : listed.workers()) workers.push_back(&worker);
    return PrintJsonArray(workers);
  }

 private:
  ServerFlag server_;
  bool json_ = false;
};

const bool added_workers =
    AddCommand("workers", "List a server's workers", std::make_unique<Workers>());

}  // namespace
}  // namespace cumulo
