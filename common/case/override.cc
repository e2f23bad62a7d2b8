#include "common/case/override.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

#include "common/case/vocabulary.h"
#include "common/case/wording.h"
#include "cumulo/v1/case.pb.h"

namespace cumulo {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;

constexpr size_t kMostSteps = 32;

// Walks down a document and its schema together, creating what is missing.
class Cursor {
 public:
  Cursor(YamlNode& root, std::string place) : node_(&root), place_(std::move(place)) {}

  // `step` is a key, or an index such as `[0]`.
  absl::Status Enter(absl::string_view step) {
    size_t index = 0;
    if (!step.empty() && step[0] != '[') return EnterKey(std::string(step));
    if (absl::ConsumePrefix(&step, "[") && absl::ConsumeSuffix(&step, "]") &&
        absl::SimpleAtoi(step, &index)) {
      return EnterItem(index);
    }
    return Error("write a path as in domain.cell_size or bodies[0].mesh.file");
  }

  void Assign(YamlNode value) {
    value.key = node_->key;
    value.place = place_;
    *node_ = std::move(value);
  }

 private:
  absl::Status Error(const std::string& message) const {
    return absl::InvalidArgumentError(place_ + ": " + message);
  }

  void SpellOutShortForm() {
    if (TakesBareWord(*type_)) return node_->ExpandBareWord();
    if (const FieldDescriptor* main = MainFieldOf(*type_)) {
      node_->children = {{node_->kind, main->name(), std::move(node_->text), node_->place, {}}};
      node_->kind = YamlNode::Kind::kMap;
    }
  }

  absl::Status EnterKey(const std::string& key) {
    if (node_->kind == YamlNode::Kind::kScalar && type_) SpellOutShortForm();
    if (node_->kind == YamlNode::Kind::kNull) node_->kind = YamlNode::Kind::kMap;
    if (node_->kind == YamlNode::Kind::kList) {
      return Error(absl::StrCat(path_, " is a list; pick an item, as in ", path_, "[0]"));
    }
    if (node_->kind != YamlNode::Kind::kMap) return Error(path_ + " has no settings inside it");

    const FieldDescriptor* field = type_ ? type_->FindFieldByName(key) : nullptr;
    if (type_ && type_->map_value()) field = type_->map_value();
    if (field && field->real_containing_oneof()) DropOtherChoices(*field);
    YamlNode* entry = node_->Find(key);
    node_ = entry ? entry : Append(key);
    type_ = field ? field->message_type() : nullptr;
    path_ = KeyPath(path_, key);
    return absl::OkStatus();
  }

  absl::Status EnterItem(size_t index) {
    if (node_->kind == YamlNode::Kind::kNull) node_->kind = YamlNode::Kind::kList;
    if (node_->kind != YamlNode::Kind::kList)
      return Error(path_ + " is not a list; set it as a whole");
    const size_t size = node_->children.size();
    if (index > size) {
      return Error(
          absl::StrCat(path_, " has ", size, size == 1 ? " item" : " items", ", counted from 0"));
    }
    node_ = index < size ? &node_->children[index] : Append("");
    path_ = ItemPath(path_, index);
    return absl::OkStatus();
  }

  YamlNode* Append(const std::string& key) {
    return &node_->children.emplace_back(YamlNode{YamlNode::Kind::kNull, key, "", place_, {}});
  }

  void DropOtherChoices(const FieldDescriptor& chosen) {
    std::erase_if(node_->children, [&](const YamlNode& entry) {
      const FieldDescriptor* other = type_->FindFieldByName(entry.key);
      return other && other != &chosen && other->containing_oneof() == chosen.containing_oneof();
    });
  }

  YamlNode* node_;
  const Descriptor* type_ = v1::Case::descriptor();
  std::string path_;
  std::string place_;
};

}  // namespace

absl::Status ApplyOverride(const std::string& assignment, YamlNode& root) {
  std::pair<std::string, std::string> sides = absl::StrSplit(assignment, absl::MaxSplits('=', 1));
  auto& [path, text] = sides;
  absl::StripAsciiWhitespace(&path);
  absl::StripAsciiWhitespace(&text);
  const std::string place = "--set " + Excerpt(path);
  const std::vector<std::string> steps =
      absl::StrSplit(absl::StrReplaceAll(path, {{"[", ".["}}), '.');
  if (text.empty() || steps.size() > kMostSteps || steps[0].empty()) {
    return absl::InvalidArgumentError(place + ": write PATH=VALUE, as in domain.cell_size=0.01");
  }
  CUMULO_ASSIGN_OR_RETURN(YamlNode value, ParseDocument(text, place, /*numbered=*/false));
  Cursor cursor(root, place);
  for (const std::string& step : steps) CUMULO_RETURN_IF_ERROR(cursor.Enter(step));
  cursor.Assign(std::move(value));
  return absl::OkStatus();
}

}  // namespace cumulo
