#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "client/client.h"
#include "common/service/case_inputs.h"
#include "common/status.h"

namespace cumulo {

// Where a file that a case names lies, starting from the case file's folder. A folder of results
// stands for its last field. Empty for a job's id, which only a server knows. Faults are
// CaseErrors.
absl::StatusOr<std::optional<std::filesystem::path>> FindInput(const NamedFile& file,
                                                               const std::filesystem::path& folder);

// Sends each file to a server once, however many cases name it.
class Uploads {
 public:
  // Returns the file's digest.
  absl::StatusOr<std::string> Send(const Client& client, const std::filesystem::path& file);

 private:
  std::map<std::filesystem::path, std::string> digests_;
};

}  // namespace cumulo
