#pragma once

#include <string>
#include <vector>

#include "common/status.h"

namespace cumulo {

// A YAML value. Aliases and merge keys are expanded, so no two nodes share anything.
struct YamlNode {
  enum class Kind { kNull, kScalar, kList, kMap };

  // The entry of a map with this key, or null.
  YamlNode* Find(const std::string& name);
  // Turns a choice written as a bare word, `wall`, into `{wall: }`.
  void ExpandBareWord();

  Kind kind = Kind::kNull;
  // Its key, if it is an entry of a map.
  std::string key;
  // A scalar's text, without spaces around it.
  std::string text;
  // Where it was written, such as "case.yaml:12".
  std::string place;
  std::vector<YamlNode> children;
};

// Reads one YAML or JSON document. Places are `source`, with the line if `numbered`.
absl::StatusOr<YamlNode> ParseDocument(const std::string& text, const std::string& source,
                                       bool numbered);

}  // namespace cumulo
