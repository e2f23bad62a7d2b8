#include "client/commands/shared.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/strip.h>

#include <algorithm>
#include <cerrno>
#include <iostream>
#include <limits>

#include "client/follow.h"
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

std::optional<std::string> ServerFlag::credential() const {
  std::optional<std::string> given;
  CallerFlags(caller_).Visit([&](const auto& name, const auto&, const auto& value, const auto&) {
    if (value) given = name;
  });
  return given;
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
  flags.Duration("--checkpoint-every", checkpoint_seconds_,
                 "The time between a worker's checkpoints");
}

std::optional<std::string> HardwareFlags::given() const {
  if (threads_) return "--threads";
  if (checkpoint_seconds_) return "--checkpoint-every";
  if (device_) return "--device";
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
  return Hardware{.device = device, .threads = threads_, .checkpoint_seconds = checkpoint_seconds_};
}

absl::StatusOr<v1::DeviceKind> ReadDeviceKind(const std::string& device) {
  if (device == "auto") return v1::DEVICE_KIND_UNSPECIFIED;
  if (device == "cpu") return v1::DEVICE_KIND_CPU;
  if (device == "cuda") return v1::DEVICE_KIND_CUDA;
  return absl::InvalidArgumentError("--device " + device +
                                    ": choose auto, cpu or cuda; the server picks the worker");
}

void PlaceFlags::Declare(Flags& flags) {
  hardware_.Declare(flags);
  server_.Declare(flags);
}

absl::Status PlaceFlags::Apply(SubmitOptions& options) const {
  CUMULO_ASSIGN_OR_RETURN(const Hardware hardware, hardware_.Read());
  const std::optional<std::string> server = server_.named();
  options.is_private = !server;
  if (!server) {
    std::optional<std::string> flag = server_.credential();
    if (options.priority) flag = "--priority";
    if (options.request_id) flag = "--request-id";
    if (!flag) return absl::OkStatus();
    return absl::InvalidArgumentError(
        *flag + " cannot apply to a private run; leave it out, or name a --server");
  }
  if (const std::string flag = hardware_.given().value_or("--device"); flag != "--device") {
    return absl::InvalidArgumentError(
        flag + " cannot apply: the workers of the server at " + *server +
        " have their own; leave it out, or run here without --server and CUMULO_SERVER");
  }
  CUMULO_ASSIGN_OR_RETURN(options.device, ReadDeviceKind(hardware.device));
  return absl::OkStatus();
}

void DeclareCaseFlags(Flags& flags, SubmitOptions& options) {
  flags.Required("CASE", options.case_path, "The case file, in YAML or JSON");
  flags.Repeated("--set", "PATH=VALUE", options.overrides,
                 "Change a setting, such as domain.cell_size=0.01");
}

void DeclareSubmitFlags(Flags& flags, SubmitOptions& options) {
  DeclareCaseFlags(flags, options);
  flags.Repeated("--label", "KEY=VALUE", options.labels, "Text to know the job by");
  flags.Optional("--request-id", "TEXT", options.request_id,
                 "The same text again gives the same job");
  flags.Integer("--priority", std::numeric_limits<int>::min(), std::numeric_limits<int>::max(),
                options.priority, "Higher runs first (default: 0)");
  flags.Duration("--wall-time", options.wall_time,
                 "Stop at a checkpoint after this, such as 1h30m");
}

absl::Status Print(const std::string& text) {
  // A reader that has left, such as `head`, has all that it wants.
  if ((std::cout << text).flush() || errno == EPIPE) return absl::OkStatus();
  return absl::InternalError(FileError("write to", "standard output").message());
}

absl::Status PrintJob(const v1::Job& job, bool json) {
  return Print(json ? PrintableJson(MessageToJson(job.summary())) : DescribeJob(job));
}

absl::Status PrintJsonArray(const std::vector<const google::protobuf::Message*>& messages) {
  std::string json = "[";
  for (const google::protobuf::Message* message : messages) {
    json += (json.size() > 1 ? ",\n" : "") + MessageToJson(*message);
    absl::StripTrailingAsciiWhitespace(&json);
  }
  return Print(PrintableJson(json + "]\n"));
}

absl::StatusOr<v1::Job> FollowOnNamedServer(const Client& client, const std::string& id) {
  absl::StatusOr<v1::Job> job = Follow(client, id);
  if (!job.ok() && client.stop().stop_requested()) {
    Say("The job goes on. To see it again: cumulo watch " + id + " --server " +
        ShellWord(client.address()));
  }
  return job;
}

void PointToResults(const v1::Job& job, const std::filesystem::path& folder) {
  Table table;
  const auto add = [&](const std::string& name, const std::string& what) {
    if (!std::ranges::contains(job.files(), name, &v1::ResultFile::name)) return;
    table.Add({"  " + (folder / name).string(), what});
  };
  add("grid.png", "a picture of the grid");
  add("flow.png", "a picture of the flow");
  add("fields.pvd", "the flow, for ParaView");
  add(job.summary().levels_size() > 1 ? "mean.vtm" : "mean.vti", "its means");
  for (const v1::ParticleGroup& group : job.case_().particles()) {
    add("particles/" + group.name() + ".pvd", "particles, for ParaView");
  }
  if (!job.case_().bodies().empty()) add("forces.csv", "the forces over time");
  table.Add({"  " + (folder / "summary.json").string(), "every number"});
  std::cerr << "\nResults:\n" + table.ToString();
}

}  // namespace cumulo
