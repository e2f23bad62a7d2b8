#include "client/sweep/variation.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <utility>

#include "client/terminal/text.h"
#include "common/case/wording.h"

namespace cumulo {
namespace {

constexpr size_t kMostJobs = 1000;

std::vector<std::string> SplitValues(const std::string& list) {
  std::vector<std::string> values(1);
  int depth = 0;
  char quote = 0, last = ',';
  for (const char letter : list) {
    if (quote != 0) {
      if (letter == quote && (quote == '\'' || last != '\\')) quote = 0;
    } else if (letter == '"' || letter == '\'') {
      // An apostrophe inside a word opens nothing.
      if (absl::StrContains(",:[{'", last)) quote = letter;
    } else {
      depth += int{absl::StrContains("([{", letter)} - int{absl::StrContains(")]}", letter)};
    }
    if (letter == ',' && depth == 0 && quote == 0) {
      values.emplace_back();
    } else {
      values.back() += letter;
    }
    if (letter != ' ') last = letter;
  }
  for (std::string& value : values) absl::StripAsciiWhitespace(&value);
  return values;
}

absl::StatusOr<Variation> ParseVariation(const std::string& flag) {
  const std::pair<std::string, std::string> sides = absl::StrSplit(flag, absl::MaxSplits('=', 1));
  Variation variation{std::string(absl::StripAsciiWhitespace(sides.first)),
                      SplitValues(sides.second)};
  const auto refuse = [&](const std::string& advice) {
    return absl::InvalidArgumentError("--vary " + Excerpt(flag) + ": " + advice);
  };
  if (variation.path.empty() || std::ranges::contains(variation.values, "") || !IsUtf8(flag)) {
    return refuse("write PATH=A,B,C, as in domain.cell_size=0.04,0.02,0.01");
  }
  for (const std::string& value : variation.values) {
    if (std::ranges::count(variation.values, value) == 1) continue;
    return refuse(QuotedExcerpt(value) + " is given twice; decimals take a point, as in 0.5");
  }
  return variation;
}

}  // namespace

absl::StatusOr<std::vector<Variation>> ParseVariations(const std::vector<std::string>& flags) {
  if (flags.empty()) return absl::InvalidArgumentError("name a setting with --vary PATH=A,B,C");
  std::vector<Variation> variations;
  size_t jobs = 1;
  for (const std::string& flag : flags) {
    CUMULO_ASSIGN_OR_RETURN(Variation variation, ParseVariation(flag));
    if (std::ranges::contains(variations, variation.path, &Variation::path)) {
      return absl::InvalidArgumentError("--vary " + variation.path +
                                        " is given twice; list its values in one");
    }
    jobs *= variation.values.size();
    if (jobs > kMostJobs) {
      return absl::InvalidArgumentError(
          absl::StrCat("a sweep has at most ", kMostJobs, " jobs; give --vary fewer values"));
    }
    variations.push_back(std::move(variation));
  }
  return variations;
}

std::vector<Combination> Combine(const std::vector<Variation>& variations) {
  std::vector<Combination> combinations(1);
  for (const Variation& variation : variations) {
    for (const Combination& start : std::exchange(combinations, {})) {
      for (const std::string& value : variation.values) {
        combinations.emplace_back(start).push_back(value);
      }
    }
  }
  return combinations;
}

std::vector<std::string> Assignments(const std::vector<Variation>& variations,
                                     const Combination& values) {
  std::vector<std::string> assignments(values.size());
  for (size_t i = 0; i < values.size(); ++i) assignments[i] = variations[i].path + "=" + values[i];
  return assignments;
}

}  // namespace cumulo
