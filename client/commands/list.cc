#include <absl/strings/ascii.h>

#include <limits>
#include <vector>

#include "client/command.h"
#include "client/commands/shared.h"
#include "client/terminal/report.h"
#include "client/terminal/text.h"
#include "common/case/json.h"

namespace cumulo {
namespace {

constexpr int kDefaultLimit = 50;

std::string SummariesAsJson(const std::vector<v1::Job>& jobs) {
  std::string json = "[";
  for (const v1::Job& job : jobs) {
    json += (json.size() > 1 ? ",\n" : "") + MessageToJson(job.summary());
    absl::StripTrailingAsciiWhitespace(&json);
  }
  return PrintableJson(json + "]\n");
}

class List : public Command {
 public:
  void Declare(Flags& flags) override {
    server_.Declare(flags);
    flags.Integer("--limit", 1, std::numeric_limits<int>::max(), limit_,
                  "The most jobs to list (default: 50)");
    flags.Switch("--json", json_, "Print an array of summaries as JSON");
    flags.Example("cumulo list --limit 10");
  }

  absl::Status Execute(const std::stop_token& stop) override {
    CUMULO_ASSIGN_OR_RETURN(const Client client, server_.Connect(stop));
    const int limit = limit_.value_or(kDefaultLimit);
    std::vector<v1::Job> jobs;
    v1::ListJobsRequest request;
    do {
      request.set_page_size(limit - std::ssize(jobs));
      CUMULO_ASSIGN_OR_RETURN(const v1::ListJobsResponse page, client.List(request));
      jobs.insert(jobs.end(), page.jobs().begin(), page.jobs().end());
      request.set_page_token(page.next_page_token());
    } while (!request.page_token().empty() && std::ssize(jobs) < limit);
    CUMULO_RETURN_IF_ERROR(Print(json_ ? SummariesAsJson(jobs) : DescribeJobs(jobs)));
    if (!request.page_token().empty()) Say("There are older jobs: raise --limit to see them");
    return absl::OkStatus();
  }

 private:
  ServerFlag server_;
  std::optional<int> limit_;
  bool json_ = false;
};

const bool added = AddCommand("list", "List jobs, newest first", std::make_unique<List>());

}  // namespace
}  // namespace cumulo
