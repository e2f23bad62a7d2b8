#include "worker/geometry/mesh/words.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>

#include <charconv>

#include "common/case/wording.h"

namespace cumulo {
namespace {

bool IsSpace(char c) { return static_cast<unsigned char>(c) <= ' '; }

}  // namespace

void NormalizeText(std::string& text) {
  absl::AsciiStrToLower(&text);
  char previous = ' ';
  for (size_t i = 0; i < text.size(); previous = text[i++]) {
    char& c = text[i];
    const char next = text[i + 1];
    if (c == '\r') {
      c = next == '\n' ? ' ' : '\n';
    } else if (c == ',') {
      c = IsSpace(next) ? ' ' : '.';
    } else if (c == 'd' && (absl::ascii_isdigit(previous) || previous == '.') &&
               (absl::ascii_isdigit(next) || next == '+' || next == '-')) {
      c = 'e';
    }
  }
}

std::string_view Words::Next() {
  while (position_ < text_.size() && IsSpace(text_[position_])) ++position_;
  const size_t start = position_;
  while (position_ < text_.size() && !IsSpace(text_[position_])) ++position_;
  return text_.substr(start, position_ - start);
}

bool Words::AtLineEnd() {
  for (; position_ < text_.size() && text_[position_] != '\n'; ++position_) {
    if (!IsSpace(text_[position_])) return false;
  }
  return true;
}

void Words::SkipLine() { position_ = std::min(text_.find('\n', position_), text_.size()); }

absl::StatusOr<double> Words::Number() {
  const std::string_view word = Next();
  if (word.empty()) return CutOff("it ends where a number should be");
  const char* end = word.data() + word.size();
  double number = 0;
  const auto [stop, error] = std::from_chars(word.data() + (word[0] == '+' ? 1 : 0), end, number);
  if (error == std::errc() && stop == end) return number;
  if (position_ == text_.size()) return CutOff("it ends inside a number");
  return Error(Quoted(word) + " is not a number");
}

absl::StatusOr<Vec3> Words::Point() {
  Vec3 point;
  for (int axis = 0; axis < 3; ++axis) {
    if (AtLineEnd() && position_ < text_.size()) return Error("a vertex needs three coordinates");
    CUMULO_ASSIGN_OR_RETURN(point[axis], Number());
    if (!std::isfinite(point[axis])) return Error("a coordinate is NaN or infinite");
  }
  return point;
}

absl::Status Words::Error(const std::string& problem) const {
  const auto line = 1 + std::ranges::count(text_.substr(0, position_), '\n');
  return Damaged(absl::StrCat("on line ", line, ", ", problem));
}

std::string PartName(std::string_view original, size_t begin, size_t end) {
  constexpr size_t kLongest = 200;
  std::string name(original.substr(begin, std::min(end - begin, kLongest)));
  std::ranges::replace_if(name, [](char c) { return IsSpace(c) || c == '\x7f'; }, ' ');
  name = ValidUtf8(name);
  absl::RemoveExtraAsciiWhitespace(&name);
  return name;
}

std::string Quoted(std::string_view text) {
  constexpr size_t kLongest = 200;
  return absl::StrCat("\"", absl::Utf8SafeCHexEscape(std::string(text.substr(0, kLongest))),
                      text.size() > kLongest ? "...\"" : "\"");
}

absl::Status Damaged(const std::string& problem) {
  return absl::InvalidArgumentError("is damaged: " + problem + ". Export it again");
}

absl::Status CutOff(const std::string& evidence) {
  return absl::InvalidArgumentError("is cut off: " + evidence + ". Copy or export it again");
}

}  // namespace cumulo
