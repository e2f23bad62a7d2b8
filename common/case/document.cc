#include "common/case/document.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>
#include <yaml-cpp/emitterstyle.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <set>
#include <sstream>

#include "common/case/wording.h"

namespace cumulo {
namespace {

constexpr size_t kDeepestNesting = 32;
constexpr size_t kMostBytes = size_t{128} << 20;
// The parser finds empty documents without end after a stray comma.
constexpr int kMostDocuments = 16;

// Builds Nodes from the parser's events. Faults are thrown, as the parser's own are.
class Builder : public YAML::EventHandler {
 public:
  Builder(std::string source, bool numbered) : source_(std::move(source)), numbered_(numbered) {}

  Node TakeRoot() { return std::move(root_); }
  std::string Place(const YAML::Mark& mark) const {
    return numbered_ && !mark.is_null() ? absl::StrCat(source_, ":", mark.line + 1) : source_;
  }

  void OnDocumentStart(const YAML::Mark& mark) override {
    if (++documents_ > kMostDocuments) throw YAML::ParserException(mark, "a stray , or ---");
  }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    Add(Make(Node::Kind::kNull, mark), mark, anchor);
  }
  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& text) override {
    if (tag.size() > 1 && tag[0] == '!') {
      throw YAML::ParserException(mark, "tags such as " + tag + " have no meaning in a case");
    }
    Node node = Make(Node::Kind::kScalar, mark);
    node.text = text;
    Add(std::move(node), mark, anchor);
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) throw YAML::ParserException(mark, "an alias refers to itself");
    Add(Copy(found->second, mark, open_.size()), mark, YAML::NullAnchor);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    Open(Node::Kind::kList, mark, anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    Open(Node::Kind::kMap, mark, anchor);
  }
  void OnSequenceEnd() override { Close(); }
  void OnMapEnd() override { Close(); }

 private:
  // A list or map that has not ended yet.
  struct Collection {
    Node node;
    YAML::Mark mark;
    YAML::anchor_t anchor = YAML::NullAnchor;
    std::set<std::string> keys;
    // Whether the last entry has its key but not yet its value.
    bool awaits_value = false;
  };

  void Spend(size_t bytes, size_t depth, const YAML::Mark& mark) {
    bytes_ += sizeof(Node) + source_.size() + bytes;
    if (bytes_ > kMostBytes) {
      throw YAML::ParserException(mark, "far too many values for a case, counting aliases");
    }
    if (depth > kDeepestNesting) throw YAML::ParserException(mark, "nested too deeply");
  }

  Node Make(Node::Kind kind, const YAML::Mark& mark) {
    Spend(0, open_.size(), mark);
    Node node;
    node.kind = kind;
    node.place = Place(mark);
    return node;
  }

  Node Copy(const Node& node, const YAML::Mark& mark, size_t depth) {
    Spend(node.key.size() + node.text.size(), depth, mark);
    Node copy{node.kind, node.key, node.text, node.place, {}};
    for (const Node& child : node.children) copy.children.push_back(Copy(child, mark, depth + 1));
    return copy;
  }

  void Open(Node::Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor) {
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
    Node merged = *map.node.Find("<<");
    std::erase_if(map.node.children, [](const Node& entry) { return entry.key == "<<"; });
    if (merged.kind != Node::Kind::kMap) {
      throw YAML::ParserException(map.mark, "<< takes the alias of one map");
    }
    for (Node& entry : merged.children) {
      if (!map.keys.contains(entry.key)) map.node.children.push_back(std::move(entry));
    }
  }

  void Add(Node node, const YAML::Mark& mark, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) anchors_[anchor] = Copy(node, mark, 0);
    if (open_.empty()) return SetRoot(std::move(node), mark);
    Collection& parent = open_.back();
    if (parent.node.kind == Node::Kind::kList) {
      parent.node.children.push_back(std::move(node));
    } else if (!std::exchange(parent.awaits_value, !parent.awaits_value)) {
      AddKey(parent, node, mark);
    } else {
      Node& entry = parent.node.children.back();
      entry.kind = node.kind;
      entry.text = std::move(node.text);
      entry.children = std::move(node.children);
    }
  }

  void AddKey(Collection& map, const Node& key, const YAML::Mark& mark) {
    if (key.kind != Node::Kind::kScalar) {
      throw YAML::ParserException(mark, "expected a key; look for a stray comma or bracket");
    }
    // `{radius: 0,5}` is a map with the second key 5.
    if (double number = 0; !map.keys.empty() && absl::SimpleAtod(key.text, &number)) {
      throw YAML::ParserException(mark, kDecimalPointAdvice);
    }
    if (!map.keys.insert(key.text).second) {
      throw YAML::ParserException(mark, key.text + " is given twice; remove one");
    }
    map.node.children.push_back({Node::Kind::kNull, key.text, "", Place(mark), {}});
  }

  void SetRoot(Node node, const YAML::Mark& mark) {
    if (node.kind == Node::Kind::kNull) return;
    if (root_.kind != Node::Kind::kNull) {
      throw YAML::ParserException(mark, "a second document starts here; a file holds one case");
    }
    root_ = std::move(node);
  }

  std::string source_;
  bool numbered_;
  Node root_;
  std::vector<Collection> open_;
  std::map<YAML::anchor_t, Node> anchors_;
  size_t bytes_ = 0;
  int documents_ = 0;
};

bool IndentedWithTab(const std::string& text, int line) {
  for (const absl::string_view content : absl::StrSplit(text, '\n')) {
    if (line-- > 0) continue;
    return absl::StrContains(content.substr(0, content.find_first_not_of(" \t")), '\t');
  }
  return false;
}

std::string Explain(const YAML::Exception& error, const std::string& text) {
  namespace message = YAML::ErrorMsg;
  if (error.msg == message::END_OF_MAP_FLOW) return "a , or } is missing here or just above";
  if (error.msg == message::END_OF_SEQ_FLOW) return "a , or ] is missing here or just above";
  for (const char* layout :
       {message::MAP_VALUE, message::BLOCK_ENTRY, message::END_OF_MAP, message::END_OF_SEQ}) {
    if (error.msg != layout) continue;
    if (IndentedWithTab(text, error.mark.line)) return "indent with spaces; YAML forbids tabs";
    return "this is not valid YAML; check the indentation, and quote text that holds a colon";
  }
  if (absl::StartsWith(error.msg, message::INVALID_ESCAPE)) {
    return "a backslash in double quotes starts an escape; write paths with /";
  }
  return Printable(error.msg);
}

}  // namespace

Node* Node::Find(const std::string& name) {
  const auto found = std::ranges::find(children, name, &Node::key);
  return found == children.end() ? nullptr : &*found;
}

void Node::ExpandBareWord() {
  children = {Node{Kind::kNull, absl::AsciiStrToLower(text), "", place, {}}};
  kind = Kind::kMap;
  text.clear();
}

absl::StatusOr<Node> ParseDocument(const std::string& text, const std::string& source,
                                   bool numbered) {
  Builder builder(source, numbered);
  try {
    std::istringstream stream(text);
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(builder)) {
    }
  } catch (const YAML::Exception& error) {
    return absl::InvalidArgumentError(builder.Place(error.mark) + ": " + Explain(error, text));
  }
  return builder.TakeRoot();
}

}  // namespace cumulo
