#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace cumulo {

// A fresh folder that is removed with all its contents.
class TestFolder {
 public:
  TestFolder();
  TestFolder(const TestFolder&) = delete;
  TestFolder& operator=(const TestFolder&) = delete;
  ~TestFolder();

  const std::filesystem::path& path() const { return path_; }
  // Creates a file in the folder, and returns its path.
  std::filesystem::path Write(const std::string& name, const std::string& contents) const;

 private:
  std::filesystem::path path_;
};

// A file's bytes; empty if it cannot be read.
std::string Contents(const std::filesystem::path& path);

// A file under $CUMULO_OUTSIDE_DATA. Without that variable, the test should skip itself.
std::optional<std::filesystem::path> OutsideData(const std::string& name);

}  // namespace cumulo
