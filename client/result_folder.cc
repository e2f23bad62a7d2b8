#include "client/result_folder.h"

#include <absl/strings/str_cat.h>
#include <unistd.h>

#include <cstdio>
#include <fstream>
#include <map>
#include <system_error>
#include <utility>

#include "client/terminal/text.h"
#include "client/write_file.h"
#include "common/case/json.h"
#include "common/service/digest.h"
#include "common/service/files.h"
#include "common/service/result_name.h"

namespace cumulo {
namespace {

namespace fs = std::filesystem;

constexpr char kSummary[] = "summary.json";
// In the format of sha256sum.
constexpr char kManifest[] = ".cumulo.sha256";

// The digest of each result file, by its name.
using Manifest = std::map<std::string, std::string>;

fs::file_type TypeOf(const fs::path& path) {
  std::error_code ignored;
  return fs::symlink_status(path, ignored).type();
}

bool IsTaken(const fs::path& path) {
  return TypeOf(path) != fs::file_type::not_found && TypeOf(path) != fs::file_type::none;
}

Manifest ReadManifest(const fs::path& folder) {
  Manifest manifest;
  std::ifstream file(folder / kManifest);
  for (std::string digest, name; file >> digest >> name;) {
    if (CheckResultName(name).ok()) manifest[name] = digest;
  }
  return manifest;
}

std::string ToText(const Manifest& manifest) {
  std::string text;
  for (const auto& [name, digest] : manifest) absl::StrAppend(&text, digest, "  ", name, "\n");
  return text;
}

// The first part of `name` that is no true folder: the file itself, or what blocks the way to it.
// Symbolic links are never followed, since they may lead out of the folder.
fs::path FirstStop(const fs::path& folder, const std::string& name) {
  fs::path path = folder;
  for (const fs::path& part : fs::path(name)) {
    path /= part;
    if (TypeOf(path) != fs::file_type::directory) break;
  }
  return path;
}

bool Holds(const fs::path& folder, const std::string& name, const std::string& digest) {
  const fs::path file = folder / name;
  return FirstStop(folder, name) == file && TypeOf(file) == fs::file_type::regular &&
         DigestOfFile(file).value_or("") == digest;
}

absl::Status Rename(const fs::path& from, const fs::path& to) {
  return std::rename(from.c_str(), to.c_str()) == 0 ? absl::OkStatus() : FileError("write", to);
}

absl::Status SetAside(const fs::path& path) {
  if (!IsTaken(path)) return absl::OkStatus();
  const fs::path kept = UnusedPath(path.string() + ".kept");
  CUMULO_RETURN_IF_ERROR(Rename(path, kept));
  Say("Kept your " + path.string() + " as " + kept.filename().string());
  return absl::OkStatus();
}

absl::Status RemoveEarlierResult(const fs::path& folder, const std::string& name,
                                 const std::string& digest) {
  const fs::path file = folder / name;
  if (FirstStop(folder, name) != file) return absl::OkStatus();
  if (!Holds(folder, name, digest)) return SetAside(file);
  if (unlink(file.c_str()) != 0) return FileError("remove", file);
  // rmdir takes only empty folders.
  for (fs::path parent = fs::path(name).parent_path();
       !parent.empty() && rmdir((folder / parent).c_str()) == 0;) {
    parent = parent.parent_path();
  }
  return absl::OkStatus();
}

absl::Status MoveIn(const fs::path& staging, const fs::path& folder, const std::string& name) {
  CUMULO_RETURN_IF_ERROR(SetAside(FirstStop(folder, name)));
  CUMULO_RETURN_IF_ERROR(MakeFolder((folder / name).parent_path()));
  return Rename(staging / name, folder / name);
}

// Swaps the earlier results for those of `wanted`, of which `staging` holds all that are new.
// summary.json goes first and comes last, so that it never stands beside another job's files.
absl::Status Install(const Manifest& wanted, const fs::path& staging, const fs::path& folder) {
  CUMULO_RETURN_IF_ERROR(WriteNewFile(staging / kManifest, ToText(wanted)));
  Manifest earlier = ReadManifest(folder);
  if (const auto summary = earlier.extract(kSummary)) {
    CUMULO_RETURN_IF_ERROR(RemoveEarlierResult(folder, kSummary, summary.mapped()));
  }
  for (const auto& [name, digest] : earlier) {
    const bool up_to_date = wanted.contains(name) && !IsTaken(staging / name);
    if (!up_to_date) CUMULO_RETURN_IF_ERROR(RemoveEarlierResult(folder, name, digest));
  }
  CUMULO_RETURN_IF_ERROR(Rename(staging / kManifest, folder / kManifest));
  for (const auto& [name, digest] : wanted) {
    if (name == kSummary || !IsTaken(staging / name)) continue;
    CUMULO_RETURN_IF_ERROR(MoveIn(staging, folder, name));
  }
  return wanted.contains(kSummary) ? MoveIn(staging, folder, kSummary) : absl::OkStatus();
}

}  // namespace

fs::path UnusedPath(const fs::path& path) {
  fs::path unused = path;
  for (int number = 2; IsTaken(unused); ++number) unused = absl::StrCat(path.string(), "-", number);
  return unused;
}

fs::path NewResultFolder(const fs::path& case_file) {
  return UnusedPath("results" / case_file.stem());
}

absl::Status CheckResultFolder(const fs::path& folder) {
  fs::path existing = folder;
  while (TypeOf(existing) == fs::file_type::not_found && existing.has_relative_path()) {
    existing = existing.parent_path();
  }
  const absl::Status trial = ScratchFolder::Create(existing.empty() ? "." : existing).status();
  if (trial.ok()) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat("the results cannot go to ", folder.string(), " (",
                                                 trial.message(),
                                                 "); name another folder with -o"));
}

absl::Status SaveResults(const v1::Job& job, const fs::path& folder, Downloader download) {
  for (const v1::ResultFile& file : job.files()) {
    const absl::Status name = CheckResultName(file.name());
    if (!name.ok()) return absl::InternalError(absl::StrCat("from the server: ", name.message()));
  }
  CUMULO_RETURN_IF_ERROR(MakeFolder(folder));
  CUMULO_ASSIGN_OR_RETURN(const ScratchFolder staging, ScratchFolder::Create(folder));
  const std::string summary = MessageToJson(job.summary());
  CUMULO_RETURN_IF_ERROR(WriteNewFile(staging.path() / kSummary, summary));
  Manifest wanted = {{kSummary, DigestOf(summary)}};
  for (const v1::ResultFile& file : job.files()) {
    const bool first = wanted.emplace(file.name(), file.digest()).second;
    if (!first || Holds(folder, file.name(), file.digest())) continue;
    const absl::Status status = download(file.digest(), staging.path() / file.name());
    if (absl::IsDataLoss(status)) {
      return absl::DataLossError(absl::StrCat(file.name(), ": ", status.message()));
    }
    CUMULO_RETURN_IF_ERROR(status);
  }
  return Install(wanted, staging.path(), folder);
}

absl::Status FetchResults(const Client& client, const v1::Job& job, const fs::path& folder) {
  return SaveResults(job, folder, [&](const std::string& digest, const fs::path& file) {
    return client.Download(digest, file);
  });
}

absl::Status SaveFiles(const std::map<std::string, std::string>& files, const fs::path& folder) {
  CUMULO_RETURN_IF_ERROR(MakeFolder(folder));
  CUMULO_ASSIGN_OR_RETURN(const ScratchFolder staging, ScratchFolder::Create(folder));
  Manifest wanted;
  for (const auto& [name, bytes] : files) {
    CUMULO_RETURN_IF_ERROR(WriteNewFile(staging.path() / name, bytes));
    wanted[name] = DigestOf(bytes);
  }
  return Install(wanted, staging.path(), folder);
}

}  // namespace cumulo
