#pragma once

#include <string>
#include <vector>

#include "common/status.h"

namespace cumulo {

// One --vary: a setting, and its values as YAML.
struct Variation {
  std::string path;
  std::vector<std::string> values;
};

// Reads each PATH=A,B,C. A comma inside brackets or quotes belongs to its value.
absl::StatusOr<std::vector<Variation>> ParseVariations(const std::vector<std::string>& flags);

// A value of each variation.
using Combination = std::vector<std::string>;

// Every combination. The last variation changes fastest.
std::vector<Combination> Combine(const std::vector<Variation>& variations);

// PATH=VALUE for each variation.
std::vector<std::string> Assignments(const std::vector<Variation>& variations,
                                     const Combination& values);

}  // namespace cumulo
