#pragma once

#include <filesystem>
#include <string>

#include "worker/geometry/scene.h"

namespace cumulo {

// A reader's error, which lacks its subject, with the file's name. If it is the file's fault, it
// is a CaseError of `field`.
absl::Status BlameFile(const std::string& name, const std::string& field,
                       const absl::Status& status);

// The local copy of the file that the setting at `field` names.
template <class Setting>
absl::StatusOr<std::filesystem::path> FindFile(const InputFiles& files, const Setting& setting,
                                               const std::string& field) {
  const auto file = files.find(setting.digest());
  if (file != files.end()) return file->second;
  return BlameFile(setting.file(), field + ".digest",
                   absl::InvalidArgumentError("was not uploaded. Upload it, and give its digest"));
}

}  // namespace cumulo
