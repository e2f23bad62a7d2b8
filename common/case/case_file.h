#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/status.h"
#include "cumulo/v1/case.pb.h"

namespace cumulo {

// A case as read from YAML or JSON, with the place of each setting.
class CaseFile {
 public:
  // `overrides` are the PATH=VALUE of `--set`. The result has passed CheckCase, and an error names
  // the file and line, or the override.
  static absl::StatusOr<CaseFile> Read(const std::filesystem::path& path,
                                       const std::vector<std::string>& overrides = {});
  // Tables are read from files only if there is a folder.
  static absl::StatusOr<CaseFile> Parse(const std::string& text, const std::string& name,
                                        const std::vector<std::string>& overrides = {},
                                        const std::optional<std::filesystem::path>& folder = {});

  const v1::Case& spec() const { return spec_; }

  // Where a setting such as `bodies[0].mesh.file`, or its nearest given parent, came from:
  // "case.yaml:12" or "--set PATH".
  std::string PlaceOf(const std::string& field) const;
  // Puts the place of a CaseError's field before its message.
  absl::Status Locate(const absl::Status& error) const;

 private:
  v1::Case spec_;
  std::map<std::string, std::string> places_;
};

// The case as a YAML case file, which reads back as the same message.
std::string CaseToYaml(const v1::Case& spec);

}  // namespace cumulo
