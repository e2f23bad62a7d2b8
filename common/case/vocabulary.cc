#include "common/case/vocabulary.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <google/protobuf/struct.pb.h>

#include <map>
#include <set>

namespace cumulo {

std::string WordOf(const google::protobuf::EnumValueDescriptor& value) {
  // The first value is always PREFIX_UNSPECIFIED.
  const size_t prefix = value.type()->value(0)->name().rfind('_') + 1;
  return absl::AsciiStrToLower(value.name().substr(prefix));
}

std::vector<std::string> KeysOf(const google::protobuf::Descriptor& type) {
  std::vector<std::string> keys(type.field_count());
  for (int i = 0; i < type.field_count(); ++i) keys[i] = type.field(i)->name();
  return keys;
}

std::vector<std::string> WordsOf(const google::protobuf::EnumDescriptor& type) {
  std::vector<std::string> words;
  for (int i = 1; i < type.value_count(); ++i) words.push_back(WordOf(*type.value(i)));
  return words;
}

bool IsChoice(const google::protobuf::Descriptor& type) {
  return type.real_oneof_decl_count() == 1 &&
         type.oneof_decl(0)->field_count() == type.field_count();
}

bool TakesBareWord(const google::protobuf::Descriptor& type) {
  return IsChoice(type) || type.FindFieldByName("none") != nullptr ||
         type.FindFieldByName("auto") != nullptr;
}

const google::protobuf::FieldDescriptor* MainFieldOf(const google::protobuf::Descriptor& type) {
  static const std::map<std::string, std::string> main_fields = {{"AutoRefinement", "cells_across"},
                                                                 {"WindTunnel", "quality"},
                                                                 {"Modulation", "formula"},
                                                                 {"Point", "at"},
                                                                 {"StartFrom", "source"},
                                                                 {"SurfaceOutput", "name"},
                                                                 {"Table", "file"},
                                                                 {"WindProfile", "formula"}};
  const auto found = main_fields.find(type.name());
  return found == main_fields.end() ? nullptr : type.FindFieldByName(found->second);
}

bool HoldsFormulas(const google::protobuf::FieldDescriptor& field) {
  return field.message_type() == google::protobuf::Value::descriptor();
}

bool IsDirection(const google::protobuf::FieldDescriptor& field) {
  return field.name() == "axis" || field.name() == "normal" ||
         absl::EndsWith(field.name(), "_direction");
}

bool TakesOneForAll(const google::protobuf::FieldDescriptor& field) {
  return field.containing_type()->name() == "Porous" && !IsDirection(field);
}

bool IsPlanned(const std::string& scope, const std::string& word) {
  static const std::map<std::string, std::set<std::string>> planned = {{"Case", {"resources"}}};
  const auto found = planned.find(scope);
  return found != planned.end() && found->second.contains(absl::AsciiStrToLower(word));
}

}  // namespace cumulo
