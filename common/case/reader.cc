#include "common/case/reader.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/strip.h>

#include <cmath>

#include "common/case/check_limits.h"
#include "common/case/formula.h"
#include "common/case/vocabulary.h"
#include "common/case/wording.h"
#include "common/limits.h"

namespace cumulo {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::EnumDescriptor;
using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using google::protobuf::Value;

absl::Status WrongKind(const YamlNode& node, const std::string& path, const std::string& expected) {
  const std::string found = node.kind == YamlNode::Kind::kScalar ? QuotedExcerpt(node.text)
                            : node.kind == YamlNode::Kind::kList ? "a list"
                            : node.kind == YamlNode::Kind::kMap  ? "keys with values"
                                                                 : "nothing";
  return CaseError(path, absl::StrCat("expected ", expected, ", but found ", found));
}

absl::Status UnknownKey(const Descriptor& type, const std::string& key, const std::string& path) {
  if (IsPlanned(type.name(), key)) return CaseError(path, "is not supported yet");
  if (absl::StrContains(key, ':')) return CaseError(path, "put a space after the colon");
  if (&type == v1::Boundary::descriptor() && key == "periodic") {
    return CaseError(path, "leave both faces out, and list their axis in domain.periodic");
  }
  return CaseError(path, absl::StrCat(IsChoice(type) ? "unknown choice; " : "unknown key; ",
                                      Suggestion(key, KeysOf(type))));
}

absl::StatusOr<int> ReadEnum(const YamlNode& node, const EnumDescriptor& type,
                             const std::string& path) {
  const std::string words = ListInWords(WordsOf(type), "or");
  if (node.kind != YamlNode::Kind::kScalar) return WrongKind(node, path, words);
  for (int i = 0; i < type.value_count(); ++i) {
    const auto& value = *type.value(i);
    if (absl::EqualsIgnoreCase(node.text, WordOf(value)) || node.text == value.name()) {
      return value.number();
    }
  }
  if (IsPlanned(type.name(), node.text)) {
    return CaseError(path, absl::StrCat(node.text, " is not supported yet; use ", words));
  }
  return CaseError(path, absl::StrCat("unknown value ", QuotedExcerpt(node.text), "; ",
                                      Suggestion(node.text, WordsOf(type))));
}

absl::Status ReadFormula(const YamlNode& node, const std::string& path, Value& value) {
  if (node.kind != YamlNode::Kind::kScalar) return WrongKind(node, path, "a number or a formula");
  if (double number = 0; absl::SimpleAtod(node.text, &number)) {
    value.set_number_value(number);
  } else {
    value.set_string_value(node.text);
  }
  return absl::OkStatus();
}

// Turns the short form of a list into the list: `-y` for a direction, or its only item.
absl::Status ExpandList(YamlNode& node, const FieldDescriptor& field, const std::string& path) {
  const auto add = [&node](const std::string& text) {
    node.children.push_back({YamlNode::Kind::kScalar, "", text, node.place, {}});
  };
  if (node.kind == YamlNode::Kind::kScalar && (field.enum_type() || TakesOneForAll(field))) {
    add(node.text);
  } else if (field.message_type() == v1::Refinement::descriptor()) {
    node.children = {YamlNode(node)};
  } else if (IsDirection(field)) {
    absl::string_view word = node.text;
    const char* one = absl::ConsumePrefix(&word, "-") ? "-1" : "1";
    absl::ConsumePrefix(&word, "+");
    const std::string axis = absl::AsciiStrToLower(word);
    if (axis != "x" && axis != "y" && axis != "z") {
      return WrongKind(node, path, "x, y, z or a list of numbers");
    }
    for (const char* name : {"x", "y", "z"}) add(axis == name ? one : "0");
  } else {
    return WrongKind(node, path, "a list, in [ ] or with - before each item");
  }
  return absl::OkStatus();
}

class Reader {
 public:
  Reader(std::map<std::string, std::string>& places, const TableLoader& load_table)
      : places_(places), load_table_(load_table) {}

  absl::StatusOr<v1::Case> Read(YamlNode& root) {
    // Parameters are read first, since any other number may use them.
    if (YamlNode* parameters = root.Find("parameters")) {
      CUMULO_RETURN_IF_ERROR(ReadParameters(*parameters));
      parameters->kind = YamlNode::Kind::kNull;
    }
    v1::Case spec;
    *spec.mutable_parameters() = parameters_;
    CUMULO_RETURN_IF_ERROR(ReadMessage(root, "", spec));
    return spec;
  }

 private:
  // A parameter may use others, in any order, so those that fail are tried again.
  absl::Status ReadParameters(const YamlNode& node) {
    places_[node.key] = node.place;
    if (node.kind != YamlNode::Kind::kMap && node.kind != YamlNode::Kind::kNull) {
      return WrongKind(node, node.key, "names with numbers, as in {alpha: 4}");
    }
    CUMULO_RETURN_IF_ERROR(CheckCount(node.key, node.children.size(), kMostParameters));
    std::vector<YamlNode> waiting = node.children;
    for (const YamlNode& entry : waiting) {
      const std::string path = KeyPath(node.key, entry.key);
      places_[path] = entry.place;
      CUMULO_RETURN_IF_ERROR(CheckParameterName(entry.key, path));
    }
    const auto define = [&](const YamlNode& entry) {
      const absl::StatusOr<double> number = ReadNumber(entry, node.key);
      if (number.ok()) parameters_[entry.key] = *number;
      return number.ok();
    };
    while (std::erase_if(waiting, define) > 0) {
    }
    return waiting.empty() ? absl::OkStatus() : ParameterFault(waiting);
  }

  // With stand-ins for the undefined parameters, only one that is wrong in itself still fails.
  absl::Status ParameterFault(const std::vector<YamlNode>& undefined) {
    double stand_in = 1;
    for (const YamlNode& entry : undefined) parameters_[entry.key] = stand_in /= 1.1;
    for (const YamlNode& entry : undefined) {
      CUMULO_RETURN_IF_ERROR(ReadNumber(entry, KeyPath("parameters", entry.key)).status());
    }
    return CaseError(KeyPath("parameters", undefined[0].key),
                     "parameters depend on each other in a circle; give one of them a number");
  }

  absl::StatusOr<double> ReadNumber(const YamlNode& node, const std::string& path) const {
    if (node.kind != YamlNode::Kind::kScalar) return WrongKind(node, path, "a number");
    return EvaluateNumber(node.text, parameters_, path);
  }

  absl::StatusOr<int> ReadWholeNumber(const YamlNode& node, const std::string& path) const {
    CUMULO_ASSIGN_OR_RETURN(const double number, ReadNumber(node, path));
    if (std::abs(number) <= 1e9 && std::abs(number - std::round(number)) < 1e-9) {
      return static_cast<int>(std::round(number));
    }
    return WrongKind(node, path, "a whole number up to a billion");
  }

  absl::Status ReadMessage(YamlNode& node, const std::string& path, Message& message) {
    const Descriptor& type = *message.GetDescriptor();
    if (node.kind == YamlNode::Kind::kScalar && TakesBareWord(type)) node.ExpandBareWord();
    if (const FieldDescriptor* main = MainFieldOf(type);
        main &&
        node.kind == (main->is_repeated() ? YamlNode::Kind::kList : YamlNode::Kind::kScalar)) {
      return ReadField(node, *main, path, message);
    }
    if (type.field_count() == 0 && absl::EqualsIgnoreCase(node.text, "true"))
      return absl::OkStatus();
    if (node.kind != YamlNode::Kind::kMap && node.kind != YamlNode::Kind::kNull) {
      const std::string keys = ListInWords(KeysOf(type), "or");
      return WrongKind(node, path, keys.empty() ? "nothing" : "`key: value` for " + keys);
    }
    for (YamlNode& entry : node.children) {
      const std::string entry_path = KeyPath(path, entry.key);
      places_[entry_path] = entry.place;
      const FieldDescriptor* field = type.FindFieldByName(entry.key);
      if (!field) return UnknownKey(type, entry.key, entry_path);
      CUMULO_RETURN_IF_ERROR(ReadField(entry, *field, entry_path, message));
    }
    return absl::OkStatus();
  }

  absl::Status ReadField(YamlNode& node, const FieldDescriptor& field, const std::string& path,
                         Message& message) {
    // A key with no value is left out, unless it makes a choice.
    if (const auto* choice = field.real_containing_oneof()) {
      if (const auto* other = message.GetReflection()->GetOneofFieldDescriptor(message, choice)) {
        return CaseError(path, "cannot be given together with " + other->name() + "; keep one");
      }
    } else if (node.kind == YamlNode::Kind::kNull) {
      return absl::OkStatus();
    }
    if (!field.is_repeated()) return ReadValue(node, field, path, message);
    if (field.is_map()) return ReadMap(node, field, path, message);
    if (node.kind != YamlNode::Kind::kList) CUMULO_RETURN_IF_ERROR(ExpandList(node, field, path));
    for (size_t i = 0; i < node.children.size(); ++i) {
      places_[ItemPath(path, i)] = node.children[i].place;
      CUMULO_RETURN_IF_ERROR(ReadValue(node.children[i], field, ItemPath(path, i), message));
    }
    return absl::OkStatus();
  }

  absl::Status ReadMap(YamlNode& node, const FieldDescriptor& field, const std::string& path,
                       Message& message) {
    if (node.kind != YamlNode::Kind::kMap)
      return WrongKind(node, path, "`name: settings` for each");
    const Descriptor& type = *field.message_type();
    for (YamlNode& entry : node.children) {
      const std::string entry_path = KeyPath(path, entry.key);
      places_[entry_path] = entry.place;
      Message& pair = *message.GetReflection()->AddMessage(&message, &field);
      pair.GetReflection()->SetString(&pair, type.map_key(), entry.key);
      CUMULO_RETURN_IF_ERROR(ReadValue(entry, *type.map_value(), entry_path, pair));
    }
    return absl::OkStatus();
  }

  // Sets a single field, or adds to a repeated one.
  absl::Status ReadValue(YamlNode& node, const FieldDescriptor& field, const std::string& path,
                         Message& message) {
    using Reflection = google::protobuf::Reflection;
    const Reflection& reflection = *message.GetReflection();
    const auto store = [&](auto set, auto add, auto value) {
      (reflection.*(field.is_repeated() ? add : set))(&message, &field, std::move(value));
      return absl::OkStatus();
    };
    switch (field.cpp_type()) {
      case FieldDescriptor::CPPTYPE_DOUBLE: {
        CUMULO_ASSIGN_OR_RETURN(const double number, ReadNumber(node, path));
        return store(&Reflection::SetDouble, &Reflection::AddDouble, number);
      }
      case FieldDescriptor::CPPTYPE_INT32: {
        CUMULO_ASSIGN_OR_RETURN(const int number, ReadWholeNumber(node, path));
        return store(&Reflection::SetInt32, &Reflection::AddInt32, number);
      }
      case FieldDescriptor::CPPTYPE_BOOL: {
        bool yes = false;
        if (!absl::SimpleAtob(node.text, &yes)) return WrongKind(node, path, "true or false");
        return store(&Reflection::SetBool, &Reflection::AddBool, yes);
      }
      case FieldDescriptor::CPPTYPE_ENUM: {
        CUMULO_ASSIGN_OR_RETURN(const int number, ReadEnum(node, *field.enum_type(), path));
        return store(&Reflection::SetEnumValue, &Reflection::AddEnumValue, number);
      }
      case FieldDescriptor::CPPTYPE_STRING:
        if (node.kind != YamlNode::Kind::kScalar) return WrongKind(node, path, "text");
        return store(&Reflection::SetString, &Reflection::AddString, node.text);
      case FieldDescriptor::CPPTYPE_MESSAGE: {
        Message& child = field.is_repeated() ? *reflection.AddMessage(&message, &field)
                                             : *reflection.MutableMessage(&message, &field);
        if (HoldsFormulas(field)) return ReadFormula(node, path, static_cast<Value&>(child));
        CUMULO_RETURN_IF_ERROR(ReadMessage(node, path, child));
        auto* table = dynamic_cast<v1::Table*>(&child);
        return table == nullptr ? absl::OkStatus() : LoadTable(path, *table);
      }
      default:
        return absl::InternalError(path + ": the case reader lacks the type " + field.type_name());
    }
  }

  absl::Status LoadTable(const std::string& path, v1::Table& table) const {
    if (!load_table_ || !table.columns().empty() || table.file().empty()) return absl::OkStatus();
    const absl::StatusOr<v1::Table> loaded = load_table_(table.file());
    if (!loaded.ok()) return CaseError(path, std::string(loaded.status().message()));
    table.MergeFrom(*loaded);
    return absl::OkStatus();
  }

  std::map<std::string, std::string>& places_;
  const TableLoader& load_table_;
  Parameters parameters_;
};

}  // namespace

absl::StatusOr<v1::Case> ReadCase(YamlNode root, std::map<std::string, std::string>& places,
                                  const TableLoader& load_table) {
  return Reader(places, load_table).Read(root);
}

}  // namespace cumulo
