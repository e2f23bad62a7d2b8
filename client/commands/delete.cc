#include "client/command.h"
#include "client/commands/shared.h"
#include "client/terminal/text.h"

namespace cumulo {
namespace {

class Delete : public Command {
 public:
  void Declare(Flags& flags) override {
    job_.Declare(flags);
    flags.Example("cumulo fetch $id && cumulo delete $id");
  }

  absl::Status Execute(const std::stop_token& stop) override {
    CUMULO_ASSIGN_OR_RETURN(const auto found, job_.Find(stop));
    CUMULO_RETURN_IF_ERROR(found.client.Delete(found.job.summary().id()));
    Say("Deleted job " + found.job.summary().id());
    return absl::OkStatus();
  }

 private:
  JobFlags job_;
};

const bool added_delete = AddCommand("delete", "Remove a job and its results from the server",
                                     std::make_unique<Delete>());

}  // namespace
}  // namespace cumulo
