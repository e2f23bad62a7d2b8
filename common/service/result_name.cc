#include "common/service/result_name.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <vector>

namespace cumulo {
namespace {

constexpr size_t kLongestName = 255;

bool IsSafePart(absl::string_view part) {
  return !part.empty() && part[0] != '.' && part[0] != '-' && std::ranges::all_of(part, [](char c) {
    return absl::ascii_isalnum(c) || c == '_' || c == '-' || c == '.';
  });
}

}  // namespace

absl::Status CheckResultName(const std::string& name) {
  const std::vector<absl::string_view> parts = absl::StrSplit(name, '/');
  if (name.size() <= kLongestName && std::ranges::all_of(parts, IsSafePart)) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(absl::StrCat("the result file's name '",
                                                 absl::CHexEscape(name.substr(0, kLongestName)),
                                                 "' is not a plain relative path"));
}

}  // namespace cumulo
