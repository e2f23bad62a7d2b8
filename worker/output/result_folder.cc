#include "worker/output/result_folder.h"

#include "common/service/files.h"

namespace cumulo {

absl::Status WriteWhole(const std::filesystem::path& path,
                        const std::vector<std::string_view>& pieces) {
  CUMULO_RETURN_IF_ERROR(MakeFolder(path.parent_path()));
  CUMULO_ASSIGN_OR_RETURN(PendingFile file, PendingFile::Create(path.parent_path()));
  for (const std::string_view piece : pieces) CUMULO_RETURN_IF_ERROR(file.Append(piece));
  return file.RenameTo(path);
}

absl::Status ResultFolder::Write(const std::string& name, std::string_view contents) {
  CUMULO_RETURN_IF_ERROR(WriteWhole(path_ / name, {contents}));
  MarkFinished(name);
  return absl::OkStatus();
}

void ResultFolder::MarkFinished(const std::string& name) {
  std::erase(finished_, name);
  finished_.push_back(name);
}

}  // namespace cumulo
