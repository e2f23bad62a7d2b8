#pragma once

#include <filesystem>
#include <optional>
#include <stop_token>
#include <string>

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

// --device and --threads.
class HardwareFlags {
 public:
  void Declare(Flags& flags);
  // The name of one that was given.
  std::optional<std::string> given() const;
  absl::StatusOr<Hardware> Read() const;

 private:
  std::optional<std::string> device_;
  std::optional<int> threads_;
};

// CASE, --set, --label, --request-id and --priority.
void DeclareSubmitFlags(Flags& flags, SubmitOptions& options);

// Writes data to standard output.
absl::Status Print(const std::string& text);
// Prints the job's summary as JSON, or else its tables.
absl::Status PrintJob(const v1::Job& job, bool json);

// As Follow. If that is cut short, it tells the user that the job goes on.
absl::StatusOr<v1::Job> FollowOnNamedServer(const Client& client, const std::string& id);

// Saves the job's results in the folder.
absl::Status FetchResults(const Client& client, const v1::Job& job,
                          const std::filesystem::path& folder);
// Tells the user what to open there.
void PointToResults(const v1::Job& job, const std::filesystem::path& folder);

}  // namespace cumulo
