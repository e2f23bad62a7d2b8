#include "common/case/wording.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <array>
#include <boost/locale/encoding_utf.hpp>
#include <charconv>
#include <numeric>

namespace cumulo {
namespace {

constexpr size_t kLongestQuotation = 100;

// Levenshtein's distance.
size_t EditDistance(const std::string& a, const std::string& b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      const size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

// A part of a name, such as `viscosity`, is as near as a slip of two letters.
size_t Unlikeness(const std::string& typed, const std::string& known) {
  const size_t distance = EditDistance(typed, absl::AsciiStrToLower(known));
  const bool part = typed.size() > 3 && absl::StrContains(known, typed);
  return part ? std::min<size_t>(distance, 2) : distance;
}

}  // namespace

std::string ValidUtf8(const std::string& text) {
  return boost::locale::conv::utf_to_utf<char>(text);
}

std::string Excerpt(const std::string& text) {
  std::string result;
  for (const char c : ValidUtf8(text.substr(0, kLongestQuotation))) {
    result += absl::ascii_iscntrl(c) ? absl::StrFormat("\\x%02x", c) : std::string(1, c);
  }
  return text.size() > kLongestQuotation ? result + "..." : result;
}

std::string QuotedExcerpt(const std::string& text) { return "\"" + Excerpt(text) + "\""; }

std::string CsvText(std::string text) {
  const absl::string_view visible = absl::StripLeadingAsciiWhitespace(text);
  if (!visible.empty() && absl::StrContains("=+-@", visible[0])) text.insert(0, "'");
  if (text.find_first_of(",;\"\r\n\t") == std::string::npos) return text;
  return "\"" + absl::StrReplaceAll(text, {{"\"", "\"\""}}) + "\"";
}

std::string ShortestText(double number) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.begin(), text.end(), number).ptr};
}

std::string ListInWords(const std::vector<std::string>& words, const std::string& conjunction) {
  if (words.size() < 2) return absl::StrJoin(words, "");
  return absl::StrCat(absl::StrJoin(words.begin(), words.end() - 1, ", "), " ", conjunction, " ",
                      words.back());
}

std::string Suggestion(const std::string& word, const std::vector<std::string>& known) {
  if (known.empty()) return "nothing can be set here";
  const std::string typed = absl::AsciiStrToLower(word.substr(0, kLongestQuotation));
  const std::string& nearest = *std::ranges::min_element(
      known, {}, [&](const std::string& name) { return Unlikeness(typed, name); });
  if (Unlikeness(typed, nearest) <= std::min<size_t>(typed.size() / 2, 3)) {
    return "did you mean " + nearest + "?";
  }
  return "expected " + ListInWords(known, "or");
}

std::string KeyPath(const std::string& parent, const std::string& key) {
  return parent.empty() ? Excerpt(key) : parent + "." + Excerpt(key);
}

std::string ItemPath(const std::string& list, size_t index) {
  return absl::StrCat(list, "[", index, "]");
}

}  // namespace cumulo
