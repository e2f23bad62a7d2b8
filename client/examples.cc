#include "client/examples.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/strip.h>

#include <algorithm>
#include <system_error>

#include "client/write_file.h"
#include "common/service/digest.h"
#include "common/service/files.h"

namespace cumulo {
namespace {

std::string CaseName(std::string_view example) { return std::string(example) + ".yaml"; }

absl::Status CheckExampleName(const std::string& name) {
  std::vector<std::string> names;
  for (const Example& example : ListExamples()) names.push_back(example.name);
  if (std::ranges::contains(names, name)) return absl::OkStatus();
  return absl::NotFoundError("there is no example '" + name + "'; choose one of " +
                             absl::StrJoin(names, ", "));
}

}  // namespace

std::vector<Example> ListExamples() {
  std::vector<Example> examples;
  for (const ExampleFile& file : ExampleFiles()) {
    if (file.name != CaseName(file.example)) continue;
    const std::string comment(file.bytes.substr(0, file.bytes.find('\n')));
    examples.push_back({std::string(file.example),
                        std::string(absl::StripAsciiWhitespace(absl::StripPrefix(comment, "#")))});
  }
  return examples;
}

absl::StatusOr<std::filesystem::path> CopyExample(const std::string& name,
                                                  const std::filesystem::path& folder) {
  CUMULO_RETURN_IF_ERROR(CheckExampleName(name));
  std::vector<ExampleFile> missing;
  for (const ExampleFile& file : ExampleFiles()) {
    if (file.example != name) continue;
    const std::filesystem::path path = folder / file.name;
    if (std::error_code ignored; !exists(symlink_status(path, ignored))) {
      missing.push_back(file);
    } else if (DigestOfFile(path).value_or("") != DigestOf(file.bytes)) {
      return absl::AlreadyExistsError(path.string() +
                                      " exists already; move it, or name another folder with -o");
    }
  }
  if (!folder.empty()) CUMULO_RETURN_IF_ERROR(MakeFolder(folder));
  for (const ExampleFile& file : missing) {
    CUMULO_RETURN_IF_ERROR(WriteNewFile(folder / file.name, file.bytes));
  }
  return folder / CaseName(name);
}

}  // namespace cumulo
