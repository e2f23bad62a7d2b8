#include <absl/strings/ascii.h>

#include <algorithm>
#include <limits>
#include <vector>

#include "client/command.h"
#include "client/commands/shared.h"
#include "client/terminal/report.h"
#include "client/terminal/text.h"

namespace cumulo {
namespace {

constexpr int kDefaultLimit = 50;

absl::Status PrintSummaries(const std::vector<v1::Job>& jobs) {
  std::vector<const google::protobuf::Message*> summaries(jobs.size());
  std::ranges::transform(jobs, summaries.begin(),
                         [](const v1::Job& job) { return &job.summary(); });
  return PrintJsonArray(summaries);
}

class List : public Command {
 public:
  void Declare(Flags& flags) override {
    server_.Declare(flags);
    flags.Optional("--state", "STATE", state_, "Only jobs in this state, such as running");
    flags.Repeated("--label", "KEY=VALUE", labels_, "Only jobs with this label");
    flags.Optional("--name", "NAME", name_, "Only jobs whose case has this name");
    flags.Integer("--limit", 1, std::numeric_limits<int>::max(), limit_,
                  "The most jobs to list (default: 50)");
    flags.Switch("--json", json_, "Print an array of summaries as JSON");
    flags.Example("cumulo list --state failed --label project=van");
  }

  absl::Status Execute(const std::stop_token& stop) override {
    CUMULO_ASSIGN_OR_RETURN(v1::ListJobsRequest request, Filter());
    CUMULO_ASSIGN_OR_RETURN(const Client client, server_.Connect(stop));
    const int limit = limit_.value_or(kDefaultLimit);
    std::vector<v1::Job> jobs;
    do {
      request.set_page_size(limit - std::ssize(jobs));
      CUMULO_ASSIGN_OR_RETURN(const v1::ListJobsResponse page, client.List(request));
      jobs.insert(jobs.end(), page.jobs().begin(), page.jobs().end());
      request.set_page_token(page.next_page_token());
    } while (!request.page_token().empty() && std::ssize(jobs) < limit);
    CUMULO_RETURN_IF_ERROR(json_ ? PrintSummaries(jobs) : Print(DescribeJobs(jobs)));
    if (!request.page_token().empty()) Say("There are older jobs: raise --limit to see them");
    return absl::OkStatus();
  }

 private:
  absl::StatusOr<v1::ListJobsRequest> Filter() const {
    v1::ListJobsRequest request;
    CUMULO_RETURN_IF_ERROR(ReadLabels(labels_, *request.mutable_labels()));
    request.set_name(name_.value_or(""));
    if (!IsUtf8(request.name())) return absl::InvalidArgumentError("--name must be UTF-8");
    if (!state_) return request;
    v1::Summary::State state{};
    v1::Summary::State_Parse(absl::AsciiStrToUpper(*state_), &state);
    request.set_state(state);
    if (state != v1::Summary::STATE_UNSPECIFIED) return request;
    return absl::InvalidArgumentError(
        "--state " + *state_ + ": choose queued, running, paused, succeeded, failed or cancelled");
  }

  ServerFlag server_;
  std::optional<std::string> state_, name_;
  std::vector<std::string> labels_;
  std::optional<int> limit_;
  bool json_ = false;
};

const bool added_list = AddCommand("list", "List jobs, newest first", std::make_unique<List>());

}  // namespace
}  // namespace cumulo
