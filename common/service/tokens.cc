#include "common/service/tokens.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

#include <algorithm>

#include "common/limits.h"
#include "common/service/security_flags.h"

namespace cumulo {
namespace {

bool IsToken(absl::string_view text) {
  return text.size() >= kShortestToken && text.size() <= kLongestToken &&
         std::ranges::all_of(text, absl::ascii_isgraph);
}

absl::StatusOr<std::vector<std::string>> ParseTokens(absl::string_view text,
                                                     const std::string& source) {
  constexpr char kAdvice[] = "; `openssl rand -hex 32` makes one";
  std::vector<std::string> tokens;
  int number = 0;
  for (absl::string_view line : absl::StrSplit(absl::StripPrefix(text, "\ufeff"), '\n')) {
    ++number;
    line = absl::StripAsciiWhitespace(line);
    if (line.empty() || line[0] == '#') continue;
    if (!IsToken(line)) {
      return absl::InvalidArgumentError(absl::StrCat(source, ", line ", number, ": a token is ",
                                                     kShortestToken, " to ", kLongestToken,
                                                     " ASCII characters without spaces", kAdvice));
    }
    tokens.emplace_back(line);
  }
  if (tokens.empty()) return absl::InvalidArgumentError(source + " holds no token" + kAdvice);
  return tokens;
}

}  // namespace

absl::StatusOr<std::vector<std::string>> ReadTokens(const std::string& flag,
                                                    const std::optional<std::string>& file,
                                                    const char* variable) {
  if (file) {
    CUMULO_ASSIGN_OR_RETURN(const std::string text, ReadFlagFile(flag, *file));
    return ParseTokens(text, flag);
  }
  if (const std::optional<std::string> text = Variable(variable)) {
    return ParseTokens(*text, variable);
  }
  return std::vector<std::string>();
}

}  // namespace cumulo
