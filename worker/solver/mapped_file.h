#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

#include "common/status.h"

namespace cumulo {

// A file's bytes, read on demand.
class MappedFile {
 public:
  static absl::StatusOr<MappedFile> Open(const std::filesystem::path& path);

  std::string_view bytes() const { return {data_.get(), size_}; }

 private:
  std::shared_ptr<char> data_;
  size_t size_ = 0;
};

}  // namespace cumulo
