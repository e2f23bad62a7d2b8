#pragma once

#include <filesystem>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "client/client.h"
#include "client/flags.h"
#include "client/local/programs.h"
#include "client/submission.h"
#include "common/status.h"

// The flags and steps that several commands have.

namespace cumulo {

// --server, or else CUMULO_SERVER, and the credentials for it.
class ServerFlag {
 public:
  void Declare(Flags& flags);
  std::optional<std::string> named() const;
  // The name of a flag for credentials that was given.
  std::optional<std::string> credential() const;
  // Connects to the named server, or else to the default one.
  absl::StatusOr<Client> Connect(const std::stop_token& stop) const;

 private:
  std::optional<std::string> address_;
  CallerFlags caller_;
};

// A job's id, and its server.
class JobFlags {
 public:
  struct Found {
    Client client;
    v1::Job job;
  };

  void Declare(Flags& flags);
  // Connects, and looks the job up.
  absl::StatusOr<Found> Find(const std::stop_token& stop) const;

 private:
  std::string id_;
  ServerFlag server_;
};

// --device, --threads and --checkpoint-every.
class HardwareFlags {
 public:
  void Declare(Flags& flags);
  // The name of one that was given; --device only if it is alone.
  std::optional<std::string> given() const;
  absl::StatusOr<Hardware> Read() const;

 private:
  std::optional<std::string> device_;
  std::optional<int> threads_;
  std::optional<double> checkpoint_seconds_;
};

// The kind of a server's workers that --device asks for.
absl::StatusOr<v1::DeviceKind> ReadDeviceKind(const std::string& device);

// Where a command's jobs run: on a named server, or else on a private one with this hardware.
class PlaceFlags {
 public:
  void Declare(Flags& flags);
  // Completes the options, and refuses the flags that cannot apply in that place.
  absl::Status Apply(SubmitOptions& options) const;

  const ServerFlag& server() const { return server_; }
  const HardwareFlags& hardware() const { return hardware_; }

 private:
  HardwareFlags hardware_;
  ServerFlag server_;
};

// CASE and --set.
void DeclareCaseFlags(Flags& flags, SubmitOptions& options);
// Those, and --label, --request-id, --priority and --wall-time.
void DeclareSubmitFlags(Flags& flags, SubmitOptions& options);

// Writes data to standard output.
absl::Status Print(const std::string& text);
// Prints the job's summary as JSON, or else its tables.
absl::Status PrintJob(const v1::Job& job, bool json);
absl::Status PrintJsonArray(const std::vector<const google::protobuf::Message*>& messages);

// As Follow. If that is cut short, it tells the user that the job goes on.
absl::StatusOr<v1::Job> FollowOnNamedServer(const Client& client, const std::string& id);

// Tells the user what to open among a job's saved results.
void PointToResults(const v1::Job& job, const std::filesystem::path& folder);

}  // namespace cumulo
