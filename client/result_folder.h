#pragma once

#include <absl/functional/function_ref.h>

#include <filesystem>
#include <map>
#include <string>

#include "client/client.h"
#include "common/status.h"
#include "cumulo/v1/job.pb.h"

namespace cumulo {

// `path`, or if that is taken the first free one of `path-2`, `path-3` and so on.
std::filesystem::path UnusedPath(const std::filesystem::path& path);

// A folder under `results` that is named after the case file, and is not there yet.
std::filesystem::path NewResultFolder(const std::filesystem::path& case_file);

// InvalidArgument unless results can be saved in the folder. It leaves the disk as it was.
absl::Status CheckResultFolder(const std::filesystem::path& folder);

using Downloader =
    absl::FunctionRef<absl::Status(const std::string& digest, const std::filesystem::path& file)>;

// Makes the job's files and summary.json the only results in the folder, once all have come. A
// hidden list there tells earlier results, which go, from the user's own or edited files, which
// stay: one that is in the way is renamed to NAME.kept.
absl::Status SaveResults(const v1::Job& job, const std::filesystem::path& folder,
                         Downloader download);

// The same, for a server's job.
absl::Status FetchResults(const Client& client, const v1::Job& job,
                          const std::filesystem::path& folder);

// The same, for files that are given as bytes, by name.
absl::Status SaveFiles(const std::map<std::string, std::string>& files,
                       const std::filesystem::path& folder);

}  // namespace cumulo
