#pragma once

#include <string>
#include <string_view>

#include "common/status.h"
#include "common/vec3.h"

namespace cumulo {

// Gives a text file one spelling: lower case, lines that end in a line feed, decimal points for
// decimal commas, and `e` for Fortran's exponent `d`. Every character keeps its place.
void NormalizeText(std::string& text);

// Reads a normalised text word by word.
class Words {
 public:
  explicit Words(std::string_view text) : text_(text) {}

  // Empty at the end of the text.
  std::string_view Next();
  bool AtLineEnd();
  void SkipLine();
  size_t position() const { return position_; }

  // May be infinite or NaN.
  absl::StatusOr<double> Number();
  // Three finite numbers on the current line.
  absl::StatusOr<Vec3> Point();

  // An error that names the current line.
  absl::Status Error(const std::string& problem) const;

 private:
  std::string_view text_;
  size_t position_ = 0;
};

// A part's name, from its place in the text as it was before it was normalised.
std::string PartName(std::string_view original, size_t begin, size_t end);

// Text from a file or a user, shortened and made safe to print.
std::string Quoted(std::string_view text);

// The errors that all formats share.
absl::Status Damaged(const std::string& problem);
absl::Status CutOff(const std::string& evidence);

}  // namespace cumulo
