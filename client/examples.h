#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/status.h"

namespace cumulo {

// A file of the repository's examples folder, built into the program.
struct ExampleFile {
  std::string_view example;
  std::string_view name;
  std::string_view bytes;
};

// Defined by the source that EmbedExamples.cmake writes.
std::span<const ExampleFile> ExampleFiles();

struct Example {
  std::string name;
  std::string description;
};

std::vector<Example> ListExamples();

// Copies an example's files into a folder, and returns the path of its case. If another file has
// the name of any, it copies none.
absl::StatusOr<std::filesystem::path> CopyExample(const std::string& name,
                                                  const std::filesystem::path& folder);

}  // namespace cumulo
