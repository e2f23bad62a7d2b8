// MessageToJson and CaseToYaml: a message becomes one tree of values, printed in two ways.

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <google/protobuf/reflection.h>
#include <yaml-cpp/emitter.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "common/case/case_file.h"
#include "common/case/json.h"
#include "common/case/vocabulary.h"
#include "common/case/wording.h"

namespace cumulo {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using google::protobuf::Value;
using Tree = nlohmann::ordered_json;

// A case file has words without prefixes, and leaves out what is empty.
enum class Style { kApi, kCaseFile };

constexpr size_t kWidestFlow = 80;

Tree MessageTree(const Message& message, Style style);

Tree NumberTree(double number) { return std::isfinite(number) ? Tree(number) : Tree(); }

Tree EnumTree(const FieldDescriptor& field, int number, Style style) {
  const auto* value = field.enum_type()->FindValueByNumber(number);
  if (!value) return number;
  return style == Style::kApi ? value->name() : WordOf(*value);
}

// A single field's value, or a repeated field's at `index`.
Tree ValueTree(const Message& message, const FieldDescriptor& field, int index, Style style) {
  using Reflection = google::protobuf::Reflection;
  const Reflection& reflection = *message.GetReflection();
  const auto get = [&](auto single, auto repeated) {
    return field.is_repeated() ? (reflection.*repeated)(message, &field, index)
                               : (reflection.*single)(message, &field);
  };
  switch (field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_BOOL:
      return get(&Reflection::GetBool, &Reflection::GetRepeatedBool);
    case FieldDescriptor::CPPTYPE_INT32:
      return get(&Reflection::GetInt32, &Reflection::GetRepeatedInt32);
    case FieldDescriptor::CPPTYPE_INT64:
      return get(&Reflection::GetInt64, &Reflection::GetRepeatedInt64);
    case FieldDescriptor::CPPTYPE_UINT32:
      return get(&Reflection::GetUInt32, &Reflection::GetRepeatedUInt32);
    case FieldDescriptor::CPPTYPE_UINT64:
      return get(&Reflection::GetUInt64, &Reflection::GetRepeatedUInt64);
    case FieldDescriptor::CPPTYPE_FLOAT:
      return NumberTree(get(&Reflection::GetFloat, &Reflection::GetRepeatedFloat));
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return NumberTree(get(&Reflection::GetDouble, &Reflection::GetRepeatedDouble));
    case FieldDescriptor::CPPTYPE_STRING:
      return ValidUtf8(get(&Reflection::GetString, &Reflection::GetRepeatedString));
    case FieldDescriptor::CPPTYPE_ENUM:
      return EnumTree(field, get(&Reflection::GetEnumValue, &Reflection::GetRepeatedEnumValue),
                      style);
    case FieldDescriptor::CPPTYPE_MESSAGE:
      break;
  }
  return MessageTree(field.is_repeated() ? reflection.GetRepeatedMessage(message, &field, index)
                                         : reflection.GetMessage(message, &field),
                     style);
}

Tree MapTree(const Message& message, const FieldDescriptor& field, Style style) {
  std::map<std::string, Tree> sorted;
  for (const Message& entry :
       message.GetReflection()->GetRepeatedFieldRef<Message>(message, &field)) {
    const Tree key = ValueTree(entry, *field.message_type()->map_key(), 0, style);
    sorted[key.is_string() ? key.get<std::string>() : key.dump()] =
        ValueTree(entry, *field.message_type()->map_value(), 0, style);
  }
  return sorted;
}

// Null for a field that is left out.
Tree FieldTree(const Message& message, const FieldDescriptor& field, Style style) {
  const auto& reflection = *message.GetReflection();
  const int size = field.is_repeated() ? reflection.FieldSize(message, &field)
                                       : reflection.HasField(message, &field);
  if (size == 0 && (style == Style::kCaseFile || field.has_presence())) return {};
  if (field.is_map()) return MapTree(message, field, style);
  if (!field.is_repeated()) return ValueTree(message, field, 0, style);
  Tree list = Tree::array();
  for (int i = 0; i < size; ++i) list.push_back(ValueTree(message, field, i, style));
  return list;
}

Tree MessageTree(const Message& message, Style style) {
  if (const auto* value = dynamic_cast<const Value*>(&message)) {
    return value->has_string_value() ? Tree(ValidUtf8(value->string_value()))
                                     : NumberTree(value->number_value());
  }
  const auto& type = *message.GetDescriptor();
  Tree map = Tree::object();
  for (int i = 0; i < type.field_count(); ++i) {
    Tree value = FieldTree(message, *type.field(i), style);
    if (!value.is_null()) map[type.field(i)->name()] = std::move(value);
  }
  if (style == Style::kCaseFile && TakesBareWord(type) && map.size() == 1 && map.front().empty()) {
    return map.begin().key();
  }
  return map;
}

// YAML 1.1 readers, PyYAML among them, take 1e-05 for text unless it has a point.
std::string YamlNumber(double number) {
  std::string text = ShortestText(number);
  const size_t exponent = text.find('e');
  if (exponent != std::string::npos && !absl::StrContains(text, '.')) text.insert(exponent, ".0");
  return text;
}

// Whether every YAML reader takes `text` for text without quotes.
bool IsPlainWord(const std::string& text) {
  for (const char* keyword : {"true", "false", "yes", "no", "on", "off", "null"}) {
    if (absl::EqualsIgnoreCase(text, keyword)) return false;
  }
  return !text.empty() && absl::ascii_isalpha(text[0]) && std::ranges::all_of(text, [](char c) {
    return absl::ascii_isalnum(c) || absl::StrContains("_-./", c);
  });
}

void EmitText(const std::string& text, YAML::Emitter& out) {
  if (!IsPlainWord(text)) out << YAML::DoubleQuoted;
  out << text;
}

void Emit(const Tree& tree, YAML::Emitter& out) {
  if (tree.is_string()) return EmitText(tree.get<std::string>(), out);
  if (!tree.is_structured()) {
    out << (tree.is_number_float() ? YamlNumber(tree.get<double>()) : tree.dump());
    return;
  }
  const bool flat = std::ranges::none_of(tree, &Tree::is_structured);
  if (tree.empty() || (tree.is_array() && flat && tree.dump().size() <= kWidestFlow)) {
    out << YAML::Flow;
  }
  out << (tree.is_array() ? YAML::BeginSeq : YAML::BeginMap);
  for (const auto& item : tree.items()) {
    if (tree.is_object()) EmitText(item.key(), out);
    Emit(item.value(), out);
  }
  out << (tree.is_array() ? YAML::EndSeq : YAML::EndMap);
}

}  // namespace

std::string MessageToJson(const Message& message) {
  return MessageTree(message, Style::kApi).dump(2) + "\n";
}

std::string CaseToYaml(const v1::Case& spec) {
  YAML::Emitter out;
  Emit(MessageTree(spec, Style::kCaseFile), out);
  return std::string(out.c_str()) + "\n";
}

}  // namespace cumulo
