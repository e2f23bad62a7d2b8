#include "common/case/document.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_split.h>
#include <yaml-cpp/emitterstyle.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <sstream>

#include "common/case/wording.h"
#include "common/limits.h"

namespace cumulo {
namespace {

// The parser finds empty documents without end after a stray comma.
constexpr int kMostDocuments = 16;

// Builds YamlNodes from the parser's events. Faults are thrown, as the parser's own are.
class Builder : public YAML::EventHandler {
 public:
  Builder(std::string source, bool numbered) : source_(std::move(source)), numbered_(numbered) {}

  YamlNode TakeRoot() { return std::move(root_); }
  std::string Place(const YAML::Mark& mark) const {
    return numbered_ && !mark.is_null() ? absl::StrCat(source_, ":", mark.line + 1) : source_;
  }

  void OnDocumentStart(const YAML::Mark& mark) override {
    if (++documents_ > kMostDocuments) throw YAML::ParserException(mark, "a stray , or ---");
  }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    Add(Make(YamlNode::Kind::kNull, mark), mark, anchor);
  }
  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& text) override {
    if (tag.size() > 1 && tag[0] == '!') {
      throw YAML::ParserException(mark, "tags such as " + tag + " have no meaning in a case");
    }
    YamlNode node = Make(YamlNode::Kind::kScalar, mark);
    node.text = std::string(absl::StripAsciiWhitespace(text));
    Add(std::move(node), mark, anchor);
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) throw YAML::ParserException(mark, "an alias refers to itself");
    Add(Copy(found->second, mark, open_.size()), mark, YAML::NullAnchor);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    Open(YamlNode::Kind::kList, mark, anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    Open(YamlNode::Kind::kMap, mark, anchor);
  }
  void OnSequenceEnd() override { Close(); }
  void OnMapEnd() override { Close(); }

 private:
  // A list or map that has not ended yet.
  struct Collection {
    YamlNode node;
    YAML::Mark mark;
    YAML::anchor_t anchor = YAML::NullAnchor;
    std::set<std::string> keys;
    // Whether the last entry has its key but not yet its value.
    bool awaits_value = false;
  };

  void Spend(size_t bytes, size_t depth, const YAML::Mark& mark) {
    bytes_ += sizeof(YamlNode) + source_.size() + bytes;
    if (bytes_ > kLargestExpandedYaml) {
      throw YAML::ParserException(
          mark, absl::StrCat(
                    "far too many values for a case: with each alias written out, they take over ",
                    kLargestExpandedYaml >> 20, " MiB"));
    }
    if (depth > kDeepestYaml) {
      throw YAML::ParserException(
          mark, absl::StrCat("nested too deeply: over ", kDeepestYaml, " levels"));
    }
  }

  YamlNode Make(YamlNode::Kind kind, const YAML::Mark& mark) {
    Spend(0, open_.size(), mark);
    YamlNode node;
    node.kind = kind;
    node.place = Place(mark);
    return node;
  }

  YamlNode Copy(const YamlNode& node, const YAML::Mark& mark, size_t depth) {
    Spend(node.key.size() + node.text.size(), depth, mark);
    YamlNode copy{node.kind, node.key, node.text, node.place, {}};
    for (const YamlNode& child : node.children)
      copy.children.push_back(Copy(child, mark, depth + 1));
    return copy;
  }

  void Open(YamlNode::Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor) {
    open_.push_back({Make(kind, mark), mark, anchor, {}, false});
  }

  void Close() {
    Collection closed = std::move(open_.back());
    open_.pop_back();
    if (closed.keys.contains("<<")) Merge(closed);
    Add(std::move(closed.node), closed.mark, closed.anchor);
  }

  // YAML's merge key, `<<: *other`, brings in the entries that a map does not give itself.
  static void Merge(Collection& map) {
    YamlNode merged = *map.node.Find("<<");
    std::erase_if(map.node.children, [](const YamlNode& entry) { return entry.key == "<<"; });
    if (merged.kind != YamlNode::Kind::kMap) {
      throw YAML::ParserException(map.mark, "<< takes the alias of one map");
    }
    for (YamlNode& entry : merged.children) {
      if (!map.keys.contains(entry.key)) map.node.children.push_back(std::move(entry));
    }
  }

  void Add(YamlNode node, const YAML::Mark& mark, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) anchors_[anchor] = Copy(node, mark, 0);
    if (open_.empty()) return SetRoot(std::move(node), mark);
    Collection& parent = open_.back();
    if (parent.node.kind == YamlNode::Kind::kList) {
      parent.node.children.push_back(std::move(node));
    } else if (!std::exchange(parent.awaits_value, !parent.awaits_value)) {
      AddKey(parent, node, mark);
    } else {
      YamlNode& entry = parent.node.children.back();
      entry.kind = node.kind;
      entry.text = std::move(node.text);
      entry.children = std::move(node.children);
    }
  }

  void AddKey(Collection& map, const YamlNode& key, const YAML::Mark& mark) {
    if (key.kind != YamlNode::Kind::kScalar) {
      throw YAML::ParserException(mark, "expected a key; look for a stray comma or bracket");
    }
    // `{radius: 0,5}` is a map with the second key 5.
    if (double number = 0; !map.keys.empty() && absl::SimpleAtod(key.text, &number)) {
      throw YAML::ParserException(mark, kDecimalPointAdvice);
    }
    if (!map.keys.insert(key.text).second) {
      throw YAML::ParserException(mark, key.text + " is given twice; remove one");
    }
    map.node.children.push_back({YamlNode::Kind::kNull, key.text, "", Place(mark), {}});
  }

  void SetRoot(YamlNode node, const YAML::Mark& mark) {
    if (node.kind == YamlNode::Kind::kNull) return;
    if (root_.kind != YamlNode::Kind::kNull) {
      throw YAML::ParserException(mark, "a second document starts here; a file holds one case");
    }
    root_ = std::move(node);
  }

  std::string source_;
  bool numbered_;
  YamlNode root_;
  std::vector<Collection> open_;
  std::map<YAML::anchor_t, YamlNode> anchors_;
  size_t bytes_ = 0;
  int documents_ = 0;
};

// Rewrites two valid forms that the parser does not know: lines that end in CR alone, and JSON's
// escape of one character as a pair of UTF-16 surrogates.
std::string Normalized(std::string text) {
  if (!absl::StrContains(text, '\n')) std::ranges::replace(text, '\r', '\n');
  const auto surrogate = [&text](size_t at, uint32_t first) -> std::optional<uint32_t> {
    uint32_t unit = 0;
    const bool escape = at + 6 <= text.size() && text.compare(at, 2, "\\u") == 0 &&
                        absl::SimpleHexAtoi(text.substr(at + 2, 4), &unit);
    return escape && unit - first < 0x400 ? std::optional(unit - first) : std::nullopt;
  };
  std::string result;
  for (size_t at = 0; at < text.size();) {
    const auto high = surrogate(at, 0xd800);
    if (const auto low = high ? surrogate(at + 6, 0xdc00) : std::nullopt) {
      absl::StrAppendFormat(&result, "\\U%08x", 0x10000 + (*high << 10) + *low);
      at += 12;
    } else {
      result += text[at++];
    }
  }
  return result;
}

// What is wrong with a line, if it is something that a reader's eye passes over.
std::optional<std::string> SubtleFault(absl::string_view line) {
  const absl::string_view content = absl::StripLeadingAsciiWhitespace(line);
  if (absl::StrContains(line, "\u00a0")) return "replace the no-break space with a plain one";
  if (absl::StartsWith(content, "//")) return "start a comment with #, not //";
  if (absl::StartsWith(content, "```")) return "remove the ``` around the case";
  return std::nullopt;
}

std::string Explain(const YAML::Exception& error, absl::string_view line) {
  namespace message = YAML::ErrorMsg;
  if (error.msg == message::END_OF_MAP_FLOW) return "a , or } is missing here or just above";
  if (error.msg == message::END_OF_SEQ_FLOW) return "a , or ] is missing here or just above";
  if (error.msg == message::MAP_VALUE || error.msg == message::BLOCK_ENTRY ||
      error.msg == message::END_OF_MAP || error.msg == message::END_OF_SEQ) {
    return absl::StrContains(line.substr(0, line.find_first_not_of(" \t")), '\t')
               ? "indent with spaces; YAML forbids tabs"
               : "this is not valid YAML; check the indentation, and quote text that holds a colon";
  }
  if (absl::StartsWith(error.msg, message::INVALID_ESCAPE) || error.msg == message::INVALID_HEX) {
    return "a backslash in double quotes starts an escape; write paths with /";
  }
  return Excerpt(error.msg);
}

absl::Status SyntaxError(const YAML::Exception& error, const std::string& text,
                         const Builder& builder) {
  const std::vector<absl::string_view> lines = absl::StrSplit(text, '\n');
  const int line = std::clamp<int>(error.mark.line, 0, lines.size() - 1);
  // The parser may stumble only a line or two after the fault.
  YAML::Mark mark;
  for (mark.line = std::max(0, line - 2); mark.line <= line; ++mark.line) {
    if (const auto fault = SubtleFault(lines[mark.line])) {
      return absl::InvalidArgumentError(builder.Place(mark) + ": " + *fault);
    }
  }
  return absl::InvalidArgumentError(builder.Place(error.mark) + ": " + Explain(error, lines[line]));
}

}  // namespace

YamlNode* YamlNode::Find(const std::string& name) {
  const auto found = std::ranges::find(children, name, &YamlNode::key);
  return found == children.end() ? nullptr : &*found;
}

void YamlNode::ExpandBareWord() {
  children = {YamlNode{Kind::kNull, absl::AsciiStrToLower(text), "", place, {}}};
  kind = Kind::kMap;
  text.clear();
}

absl::StatusOr<YamlNode> ParseDocument(const std::string& text, const std::string& source,
                                       bool numbered) {
  Builder builder(source, numbered);
  const std::string normal = Normalized(text);
  try {
    std::istringstream stream(normal);
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(builder)) {
    }
  } catch (const YAML::Exception& error) {
    return SyntaxError(error, normal, builder);
  }
  return builder.TakeRoot();
}

}  // namespace cumulo
