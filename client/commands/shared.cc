#include "client/commands/shared.h"

#include <absl/strings/numbers.h>
#include <absl/strings/strip.h>

#include <algorithm>
#include <cerrno>
#include <iostream>
#include <limits>

#include "client/follow.h"
#include "client/result_folder.h"
#include "client/terminal/report.h"
#include "client/terminal/table.h"
#include "client/terminal/text.h"
#include "common/case/json.h"
#include "common/service/channel.h"
#include "common/service/files.h"

namespace cumulo {

void ServerFlag::Declare(Flags& flags) {
  flags.Optional("--server", "HOST:PORT", address_, "The server (or set CUMULO_SERVER)");
  caller_.Visit([&](auto&... flag) { flags.Optional(flag...); });
}

std::optional<std::string> ServerFlag::named() const {
  return address_ ? address_ : Variable("CUMULO_SERVER");
}

absl::StatusOr<Client> ServerFlag::Connect(const std::stop_token& stop) const {
  CUMULO_ASSIGN_OR_RETURN(const Credentials credentials, Credentials::Read(caller_));
  return Client::Connect(named().value_or(kDefaultServer), stop, credentials);
}

void JobFlags::Declare(Flags& flags) {
  flags.Required("ID", id_, "The job, as `cumulo submit` and `cumulo list` print it");
  server_.Declare(flags);
}

absl::StatusOr<JobFlags::Found> JobFlags::Find(const std::stop_token& stop) const {
  CUMULO_ASSIGN_OR_RETURN(Client client, server_.Connect(stop));
  CUMULO_ASSIGN_OR_RETURN(v1::Job job, client.Get(Printable(id_)));
  return Found{std::move(client), std::move(job)};
}

void HardwareFlags::Declare(Flags& flags) {
  flags.Optional("--device", "DEVICE", device_,
                 "auto (a GPU if there is one), cpu, cuda or cuda:N");
  flags.Integer("--threads", 1, 4096, threads_, "CPU threads for a worker (default: all cores)");
}

std::optional<std::string> HardwareFlags::given() const {
  if (device_) return "--device";
  if (threads_) return "--threads";
  return std::nullopt;
}

absl::StatusOr<Hardware> HardwareFlags::Read() const {
  const std::string device = device_.value_or("auto");
  absl::string_view rest = device;
  uint32_t number = 0;
  const bool numbered = absl::ConsumePrefix(&rest, "cuda:") && absl::SimpleAtoi(rest, &number);
  if (!numbered && device != "auto" && device != "cpu" && device != "cuda") {
    return absl::InvalidArgumentError("--device " + device + ": choose auto, cpu, cuda or cuda:N");
  }
  return Hardware{.device = device, .threads = threads_};
}

void DeclareSubmitFlags(Flags& flags, SubmitOptions& options) {
  flags.Required("CASE", options.case_path, "The case file, in YAML or JSON");
  flags.Repeated("--set", "PATH=VALUE", options.overrides,
                 "Change a setting, such as domain.cell_size=0.01");
  flags.Repeated("--label", "KEY=VALUE", options.labels, "Text to know the job by");
  flags.Optional("--request-id", "TEXT", options.request_id,
                 "The same text again gives the same job");
  flags.Integer("--priority", std::numeric_limits<int>::min(), std::numeric_limits<int>::max(),
                options.priority, "Higher runs first (default: 0)");
}

absl::Status Print(const std::string& text) {
  // A reader that has left, such as `head`, has all that it wants.
  if ((std::cout << text).flush() || errno == EPIPE) return absl::OkStatus();
  return absl::InternalError(FileError("write to", "standard output").message());
}

absl::Status PrintJob(const v1::Job& job, bool json) {
  return Print(json ? PrintableJson(MessageToJson(job.summary())) : DescribeJob(job));
}

absl::StatusOr<v1::Job> FollowOnNamedServer(const Client& client, const std::string& id) {
  absl::StatusOr<v1::Job> job = Follow(client, id);
  if (!job.ok() && client.stop().stop_requested()) {
    Say("The job goes on. To see it again: cumulo watch " + id + " --server " + client.address());
  }
  return job;
}

absl::Status FetchResults(const Client& client, const v1::Job& job,
                          const std::filesystem::path& folder) {
  return SaveResults(job, folder, [&](const std::string& digest, const auto& file) {
    return client.Download(digest, file);
  });
}

void PointToResults(const v1::Job& job, const std::filesystem::path& folder) {
  Table table;
  const auto add = [&](const std::string& name, const std::string& what) {
    if (std::ranges::count(job.files(), name, &v1::ResultFile::name) == 0) return;
    table.Add({"  " + (folder / name).string(), what});
  };
  add("flow.png", "a picture of the flow");
  add("fields.pvd", "velocity and pressure, for ParaView");
  if (!job.case_().bodies().empty()) add("forces.csv", "the forces over time");
  table.Add({"  " + (folder / "summary.json").string(), "every number"});
  std::cerr << "\nResults:\n" + table.ToString();
}

}  // namespace cumulo
