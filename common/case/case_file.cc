#include "common/case/case_file.h"

#include <absl/strings/str_cat.h>

#include <cerrno>
#include <fstream>
#include <system_error>

#include "common/case/check.h"
#include "common/case/csv.h"
#include "common/case/document.h"
#include "common/case/override.h"
#include "common/case/reader.h"
#include "common/limits.h"

namespace cumulo {
namespace {

absl::StatusOr<std::string> ReadText(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string text;
  for (char c = 0; text.size() <= kLargestCaseFile && file.get(c);) text += c;
  if (text.size() > kLargestCaseFile) {
    return absl::InvalidArgumentError(absl::StrCat(path.string(), ": a case file is at most ",
                                                   kLargestCaseFile >> 20, " MiB of YAML"));
  }
  if (!file.eof()) {
    const std::string reason = std::generic_category().message(errno);
    return absl::InvalidArgumentError(path.string() + ": cannot read the file: " + reason);
  }
  return text;
}

absl::StatusOr<v1::Table> ReadTable(const std::filesystem::path& path) {
  CUMULO_ASSIGN_OR_RETURN(const std::string text, ReadText(path));
  absl::StatusOr<v1::Table> table = ParseCsv(text);
  if (table.ok()) return table;
  return absl::InvalidArgumentError(path.string() + ":" + std::string(table.status().message()));
}

}  // namespace

absl::StatusOr<CaseFile> CaseFile::Read(const std::filesystem::path& path,
                                        const std::vector<std::string>& overrides) {
  CUMULO_ASSIGN_OR_RETURN(const std::string text, ReadText(path));
  return Parse(text, path.string(), overrides, path.parent_path());
}

absl::StatusOr<CaseFile> CaseFile::Parse(const std::string& text, const std::string& name,
                                         const std::vector<std::string>& overrides,
                                         const std::optional<std::filesystem::path>& folder) {
  CUMULO_ASSIGN_OR_RETURN(YamlNode root, ParseDocument(text, name, /*numbered=*/true));
  if (root.kind != YamlNode::Kind::kMap) {
    return absl::InvalidArgumentError(
        name +
        (root.kind == YamlNode::Kind::kNull ? ": the file is empty" : ": this is not a case") +
        "; a case is YAML or JSON with the keys domain, fluid, boundaries and time");
  }
  for (const std::string& assignment : overrides) {
    CUMULO_RETURN_IF_ERROR(ApplyOverride(assignment, root));
  }
  CaseFile file;
  file.places_[""] = name;
  TableLoader load_table;
  if (folder) load_table = [&](const std::string& table) { return ReadTable(*folder / table); };
  absl::StatusOr<v1::Case> spec = ReadCase(std::move(root), file.places_, load_table);
  CUMULO_RETURN_IF_ERROR(file.Locate(spec.ok() ? CheckCase(*spec) : spec.status()));
  file.spec_ = *std::move(spec);
  return file;
}

std::string CaseFile::PlaceOf(const std::string& field) const {
  if (const auto found = places_.find(field); found != places_.end()) return found->second;
  if (field.empty()) return "";
  const size_t last_step = field.find_last_of(".[");
  return PlaceOf(last_step == std::string::npos ? "" : field.substr(0, last_step));
}

absl::Status CaseFile::Locate(const absl::Status& error) const {
  const std::string field = FieldOf(error);
  if (field.empty()) return error;
  absl::Status located(error.code(), PlaceOf(field) + ": " + std::string(error.message()));
  error.ForEachPayload([&](absl::string_view type, const absl::Cord& payload) {
    located.SetPayload(type, payload);
  });
  return located;
}

}  // namespace cumulo
