#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace cumulo {

inline constexpr char kDecimalPointAdvice[] =
    "write decimals with a point (0.5), and no commas inside a number";

// `text` without the bytes that are not UTF-8.
std::string ValidUtf8(const std::string& text);

// A user's text as it can go into a message: short, UTF-8, and with control characters escaped.
std::string Excerpt(const std::string& text);
// The same, in quotes.
std::string QuotedExcerpt(const std::string& text);

// A cell of a CSV file: quoted as in RFC 4180, after an apostrophe if a spreadsheet would take it
// for a formula.
std::string CsvText(std::string text);

// The fewest digits that read back as the same number.
std::string ShortestText(double number);

// "a, b or c", with `conjunction` before the last.
std::string ListInWords(const std::vector<std::string>& words, const std::string& conjunction);

// "did you mean a?" if `word` is near one of `known`, else "expected a, b or c".
std::string Suggestion(const std::string& word, const std::vector<std::string>& known);

// The paths of settings: `parent.key` and `list[index]`.
std::string KeyPath(const std::string& parent, const std::string& key);
std::string ItemPath(const std::string& list, size_t index);

}  // namespace cumulo
