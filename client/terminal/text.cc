#include "client/terminal/text.h"

#include <absl/cleanup/cleanup.h>
#include <absl/functional/function_ref.h>
#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <clocale>
#include <cmath>
#include <cwchar>
#include <iostream>

namespace cumulo {
namespace {

struct Character {
  std::string_view bytes;
  bool valid = false;
  int code = 0;
  int width = -1;  // Negative if it cannot be printed.
};

void ForEachCharacter(std::string_view text, absl::FunctionRef<void(const Character&)> visit) {
  static const auto utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const absl::Cleanup restore = [previous = uselocale(utf8)] { uselocale(previous); };
  while (!text.empty()) {
    wchar_t code = 0;
    std::mbstate_t state{};
    const size_t length = std::mbrtowc(&code, text.data(), text.size(), &state);
    const bool valid = length <= text.size() && code <= 0x10ffff;
    const Character next{.bytes = text.substr(0, valid ? std::max<size_t>(length, 1) : 1),
                         .valid = valid,
                         .code = code,
                         .width = valid && code != 0 ? wcwidth(code) : -1};
    visit(next);
    text.remove_prefix(next.bytes.size());
  }
}

}  // namespace

std::string Printable(std::string_view text) {
  std::string printable;
  ForEachCharacter(text, [&](const Character& character) {
    if (character.width >= 0) {
      printable += character.bytes;
      return;
    }
    for (const unsigned char byte : character.bytes) printable += absl::StrFormat("\\x%02x", byte);
  });
  return printable;
}

std::string PrintableJson(std::string_view json) {
  std::string printable;
  ForEachCharacter(json, [&](const Character& character) {
    const bool control = character.code >= 0x7f && character.code < 0xa0;
    printable += control ? absl::StrFormat("\\u%04x", character.code) : character.bytes;
  });
  return printable;
}

int Width(std::string_view printable) {
  int width = 0;
  ForEachCharacter(printable, [&](const Character& character) { width += character.width; });
  return width;
}

bool IsUtf8(std::string_view text) {
  bool valid = true;
  ForEachCharacter(text, [&](const Character& character) { valid &= character.valid; });
  return valid;
}

std::optional<double> AsNumber(const std::string& text) {
  double number = 0;
  if (absl::SimpleAtod(text, &number) && std::isfinite(number)) return number;
  return std::nullopt;
}

std::string ShellWord(const std::string& text) {
  const auto plain = [](char c) { return absl::ascii_isalnum(c) || absl::StrContains("_-./:", c); };
  if (!text.empty() && std::ranges::all_of(text, plain)) return text;
  return "'" + absl::StrReplaceAll(text, {{"'", R"('\'')"}}) + "'";
}

std::string FormatCount(int64_t count) {
  if (count < 1000) return std::to_string(count);
  return absl::StrFormat("%s,%03d", FormatCount(count / 1000), count % 1000);
}

std::string FormatDuration(double seconds) {
  if (seconds < 9.95) return absl::StrFormat("%.2g s", seconds);
  const int64_t whole = std::llround(seconds);
  if (whole < 60) return absl::StrFormat("%d s", whole);
  if (whole < 3600) return absl::StrFormat("%d min %02d s", whole / 60, whole % 60);
  return absl::StrFormat("%d h %02d min", whole / 3600, whole / 60 % 60);
}

std::string FormatBytes(double bytes) {
  for (const char* unit : {"B", "kB", "MB", "GB"}) {
    if (bytes < 999.5) return absl::StrFormat("%.3g %s", bytes, unit);
    bytes /= 1000;
  }
  return absl::StrFormat("%.3g TB", bytes);
}

std::string FormatMlups(double mlups) {
  return (mlups < 100 ? absl::StrFormat("%.3g", mlups) : FormatCount(std::llround(mlups))) +
         " MLUPS";
}

void Say(std::string_view text) { std::cerr << Printable(text) + "\n"; }

}  // namespace cumulo
