#include "client/write_file.h"

#include <cstdio>

#include "common/service/files.h"

namespace cumulo {

absl::Status WriteNewFile(const std::filesystem::path& path, std::string_view bytes) {
  FILE* file = std::fopen(path.c_str(), "wbx");
  if (file == nullptr) return FileError("create", path);
  const bool written = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  if (std::fclose(file) == 0 && written) return absl::OkStatus();
  absl::Status failure = FileError("write", path);
  std::remove(path.c_str());
  return failure;
}

}  // namespace cumulo
