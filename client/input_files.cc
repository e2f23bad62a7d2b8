#include "client/input_files.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <system_error>
#include <utility>

#include "common/service/files.h"

namespace cumulo {
namespace {

namespace fs = std::filesystem;

// Empty if the folder has no fields.
fs::path LastField(const fs::path& results) {
  std::ifstream index(results / "fields.pvd");
  fs::path last;
  for (std::string line; std::getline(index, line);) {
    const std::pair<std::string, std::string> sides = absl::StrSplit(line, " file=\"");
    if (!sides.second.empty()) last = results / sides.second.substr(0, sides.second.find('"'));
  }
  // On a grid with levels, the coarsest block has the whole flow.
  return last.empty() ? last : last.replace_extension(".vti");
}

}  // namespace

absl::StatusOr<std::optional<fs::path>> FindInput(const NamedFile& file, const fs::path& folder) {
  const std::string field = file.setting + "." + file.key;
  fs::path path = folder / file.path;
  std::error_code ignored;
  if (file.key == "source") {
    const bool like_an_id = std::ranges::all_of(file.path, absl::ascii_isalnum);
    if (like_an_id && !exists(path, ignored)) return std::nullopt;
    if (path.filename() == "fields.pvd") path = path.parent_path() / ".";
    if (path.extension() == ".vtm") path.replace_extension(".vti");
    if (is_directory(path, ignored)) path = LastField(path);
    if (path.empty()) {
      return CaseError(field, (folder / file.path).string() +
                                  " holds no fields; name the results of a run that wrote some");
    }
  }
  const std::string advice = "; give the path from the case file's folder";
  if (access(path.c_str(), R_OK) != 0) {
    return CaseError(field, std::string(FileError("read", path).message()) + advice);
  }
  if (is_regular_file(path, ignored)) return path;
  return CaseError(field, path.string() + " is not a file" + advice);
}

absl::StatusOr<std::string> Uploads::Send(const Client& client, const fs::path& file) {
  if (const auto sent = digests_.find(file); sent != digests_.end()) return sent->second;
  CUMULO_ASSIGN_OR_RETURN(const std::string digest, client.Upload(file));
  return digests_[file] = digest;
}

}  // namespace cumulo
